"""Ways to turn hearings into words. `table.SYSTEMS` lists them."""
