"""Ways to turn acoustic outputs into words. `table.SYSTEMS` lists them."""
