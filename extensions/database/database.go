// Package database holds the operations that SQL alone answers. They need no
// Python, and work while the source is ahead of the database.
package database

import (
	"oduit-ls/extensions/op"
)

// Operations lists this family's operations.
func Operations() []*op.Operation {
	return []*op.Operation{
		ListInstalled, CheckInstalled, InspectModules, InspectRef, InspectCron, InspectSubtypes, ModelViews,
		DescribeTable, DescribeColumn, ListConstraints, ListTables, InspectM2M, SlowQueries, TableScans, IndexUsage,
	}
}

func notFound(data any, format string, args ...any) *op.Failure {
	return op.Fail("NotFoundError", format, args...).WithData(data)
}
