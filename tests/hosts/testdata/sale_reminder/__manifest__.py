{
    "name": "Sale Reminder",
    "license": "LGPL-3",
    "depends": ["sale"],
}
