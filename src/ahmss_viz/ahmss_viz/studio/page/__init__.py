"""This package adds to viser's page what the studio needs and viser lacks. Each script has one job."""
