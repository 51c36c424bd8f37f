"""An import: read the files into temporary tables, grade, and merge what is new, all in one transaction."""

from annotation.services.datasets.importing.options import READING, ImportOptions, ImportResult
from annotation.services.datasets.importing.run import InputFile, choose_grader, import_files

__all__ = ["READING", "ImportOptions", "ImportResult", "InputFile", "choose_grader", "import_files"]
