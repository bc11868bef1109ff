{
    "name": "Library Ratings",
    "summary": "Give books a score",
    "version": "19.0.1.0.0",
    "author": "oduit-ls contributors",
    "license": "LGPL-3",
    "depends": ["library"],
    "data": ["views/library_book_views.xml"],
}
