"""An import: read the files into temporary tables, grade, and merge what is new, all in one transaction."""

from annotation.services.datasets.importing.options import IMPORT_HELP, ImportOptions, ImportResult
from annotation.services.datasets.importing.run import InputFile, choose_grader, import_files

__all__ = ["IMPORT_HELP", "ImportOptions", "ImportResult", "InputFile", "choose_grader", "import_files"]
