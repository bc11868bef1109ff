package managed

const releases = "https://github.com/odoo/odoo-ls/releases/download/" + Version + "/"

// Pinned is the one runtime that is installed and accepted.
var Pinned = Pins{
	OdooLS:       Asset{releases + "odoo-linux-x86_64-" + Version + ".tar.gz", 7_595_989, "ffcd3cfdab27c0f91ace832aa578ab18dddbe8f45b6a85e72e9f0f9a205edb1d"},
	Typeshed:     Asset{releases + "typeshed.zip", 8_929_917, "45066263a6e01f114fb46079da21c5474f2fda80d9c77da5272edb5170e73ef3"},
	TypeScript:   Asset{"typescript/-/typescript-" + TypeScriptVersion + ".tgz", 4_515_770, "0ae5c188a2f5db22df72fe5e74dcbc122afb52031a86dbac33e78a86db39c65e"},
	BinarySHA256: "4c5a50d781d890838429a3ba1ff36c0bc5746e4ea325598967f6328bf4a2abe5",
}
