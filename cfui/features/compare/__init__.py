"""The Compare page: methods against each other, on ratings that they have not seen."""
