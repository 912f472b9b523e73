"""Numbers, dates and units as English and Japanese write them."""

from uradori.checking.quantities.digits import decimal_mark_of
from uradori.checking.quantities.scanning import read_quantities
from uradori.checking.quantities.unit_lines import UnitLine, read_unit_line

__all__ = ["UnitLine", "decimal_mark_of", "read_quantities", "read_unit_line"]
