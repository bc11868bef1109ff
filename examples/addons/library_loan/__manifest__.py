{
    "name": "Library Loans",
    "summary": "Lend books to members",
    "version": "19.0.1.0.0",
    "author": "oduit-ls contributors",
    "license": "LGPL-3",
    "depends": ["library"],
    "data": [
        "security/ir.model.access.csv",
        "views/library_loan_views.xml",
    ],
}
