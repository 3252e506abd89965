"""The itemset families that the level loop can mine."""
