"""What a slide means: contacts, legal moves, paths and the referee. It knows no physics."""
