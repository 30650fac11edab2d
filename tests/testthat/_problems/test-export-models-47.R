# Extracted from test-export-models.R:47

# 
# Failed to extract test: 
# Failed to find test at line 47.
