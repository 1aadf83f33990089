"""The council's settings, a module for each table. `charter.Charter` holds them all."""
