from . import library_shelf_mixin
from . import library_book
from . import res_partner
