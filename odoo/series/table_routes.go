package series

// The rows about the routing map. RoutesSurviveOverrides is another.
var (
	// RouteKeepsFirstType holds where the map has the type of a route's first definition, whatever an override says.
	RouteKeepsFirstType = Since(16)
	// RouteTakesMethod holds where the option method of a route is taken for methods.
	RouteTakesMethod = Since(16)
	// LastControllerBaseIgnored holds where Odoo takes the last class in a controller's order for Controller, and does
	// not read its routes. That class is a mixin if one is written after Controller among the bases.
	LastControllerBaseIgnored = Since(16)
	// JSONRoutesAreJSONRPC holds where the type json of a route is an alias of jsonrpc.
	JSONRoutesAreJSONRPC = Since(19)
	// RPCIsServerWide holds where the addon rpc is by default loaded for the whole server, beside base and web.
	RPCIsServerWide = Since(19)
)
