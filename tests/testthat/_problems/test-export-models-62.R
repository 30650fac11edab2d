# Extracted from test-export-models.R:62

# 
# Failed to extract test: 
# Failed to find test at line 62.
