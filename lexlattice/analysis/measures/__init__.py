"""The 69 measures of a node in a partly pruned lattice (Sporleder 2004, §5.2)."""

lazy from lexlattice.analysis.measures.measurer import MEASURES, Measurer

__all__ = ["MEASURES", "Measurer"]
