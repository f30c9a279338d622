package sextet

import (
	"encoding/json"
	"regexp"
	"strconv"
	"time"
)

// operationInfo is what the runtime knows of one method, whatever its types. The instances are generated.
type operationInfo struct {
	method string
	// What is sent in each era. It is empty if the era has nothing for it.
	legacyMethod, modernMethod        string
	repeatable, takesInput, mayBeTask bool
	timeoutOption                     string
	timeout                           func(*Options) time.Duration
	isOffered                         func(*ServerCapabilities) bool
	// For a cached operation: whether the options turn that on, and the notifications that clear it.
	isCached  func(*Options) bool
	clearedBy []string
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
	cacheHints func(*Result) (ttlMs int64, scope CacheScope)
}

// prepare encodes the params. The session fills in the rest of the attempt.
func prepare[P, R any](op *operation[P, R], params P, call *callOptions) (attempt, *Error) {
	encoded, err := marshal(params, op.write)
	if err != nil {
		return attempt{}, errBadParams(op.method, err.Error())
	}
	a := attempt{params: encoded, call: call, repeatable: op.repeatable}
	if op.name != nil {
		a.name = pointerTo(op.name(params))
	}
	return a, nil
}

// A method goes into a header and into JSON as it is.
var methodName = regexp.MustCompile(`^[\w$./:-]+$`)

// customOperation stands for a method that the spec lacks.
func customOperation(method string) (*operation[json.RawMessage, json.RawMessage], *Error) {
	if !methodName.MatchString(method) {
		return nil, errBadMethod(strconv.Quote(method))
	}
	info := operationInfo{method: method, legacyMethod: method, modernMethod: method}
	info.timeoutOption, info.timeout = opPing.timeoutOption, opPing.timeout
	return &operation[json.RawMessage, json.RawMessage]{operationInfo: info, write: writeRawObject}, nil
}
