"""Prints the CPU seconds that openpyxl takes over a workbook's values, in its fastest mode."""
import sys
import time

import openpyxl

start = time.process_time()
book = openpyxl.load_workbook(sys.argv[1], read_only=True, data_only=True)
cells = sum(len(row) for row in book.active.iter_rows(values_only=True))
print(time.process_time() - start, cells)
