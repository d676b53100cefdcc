"""Plain frozen data. Millimetres, grams, seconds and radians; origin at the centre, y up."""
