{
    "name": "Library Loan Ratings",
    "summary": "Show a book's score on its loans",
    "version": "19.0.1.0.0",
    "author": "oduit-ls contributors",
    "license": "LGPL-3",
    "depends": ["library_loan", "library_rating"],
    "auto_install": True,
}
