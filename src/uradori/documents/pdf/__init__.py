"""PDF: the text at once, and each page's boxes, tables and hidden text on demand."""

from uradori.documents.pdf.geometry import geometry_of
from uradori.documents.pdf.reader import parse_pdf

__all__ = ["geometry_of", "parse_pdf"]
