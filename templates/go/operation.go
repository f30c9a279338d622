package sextet

import "time"

// operationInfo is what the runtime knows of one method, whatever its types. The instances are generated.
type operationInfo struct {
	method string
	// What is sent in each era. It is empty if the era has nothing for it.
	legacyMethod, modernMethod string
	repeatable, takesInput     bool
	timeoutOption              string
	timeout                    func(*Options) time.Duration
	isOffered                  func(*ServerCapabilities) bool
	// For a list, the member that holds its items, and a reader of one.
	itemsKey  string
	checkItem func(*decoder)
}

type operation[Params, Result any] struct {
	operationInfo
	write func(*encoder, Params)
	read  func(*decoder) Result
	// name gives what the name header mirrors.
	name       func(Params) string
	resultType func(*Result) string
}
