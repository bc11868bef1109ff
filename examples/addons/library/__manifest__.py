{
    "name": "Library",
    "summary": "A catalogue of books and their authors",
    "version": "19.0.1.0.0",
    "author": "oduit-ls contributors",
    "license": "LGPL-3",
    "depends": ["base"],
    "data": [
        "security/ir.model.access.csv",
        "views/library_book_views.xml",
    ],
    "application": True,
}
