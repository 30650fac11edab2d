# Extracted from test-export-values.R:58

# 
# Failed to extract test: 
# Failed to find test at line 58.
