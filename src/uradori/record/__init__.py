"""The data folder: SQLite, blobs and versions. The only package that speaks SQL."""
