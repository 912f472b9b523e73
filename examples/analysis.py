"""Adds up the sample's passengers."""

import csv
from pathlib import Path

with Path("sources/routes.csv").open(encoding="utf-8") as file:
    routes = list(csv.DictReader(file))

total = sum(int(route["Passengers in 2024"]) for route in routes)
minutes = sum(int(route["Crossing time (minutes)"]) for route in routes) / len(routes)
print("Total passengers in 2024:", total)
print("Mean crossing time:", minutes, "minutes")
Path("total.csv").write_text(f"Measure,Value\nTotal passengers,{total}\n")
