package sextet

import "encoding/json"

// readResult turns a raw result into the operation's type. It returns no result for one that is interim.
func readResult[P, R any](op *operation[P, R], raw []byte, callbacks *callbacks) (*R, resultAction, *Error) {
	result, err := decode(raw, op.read)
	var resultType string
	if err == nil && op.resultType != nil {
		resultType = op.resultType(&result)
	} else {
		resultType, _ = decode(raw, func(d *decoder) string { return d.tag("resultType") })
	}
	kind := resultKindComplete
	if resultType != "" {
		kind = classifyResultKind(resultType)
	}
	action := decideResult(resultFacts{kind: kind, takesInput: op.takesInput, mayBeTask: op.mayBeTask})
	if action == resultActionFailType {
		return nil, action, errUnknownResultType(op.method, resultType)
	}
	if action != resultActionDeliver {
		return nil, action, nil
	}

	if err != nil && op.checkItem != nil {
		result, err = decode(withoutBadItems(&op.operationInfo, raw, callbacks), op.read)
	}
	if err != nil {
		return nil, action, errMalformed(op.method, err.Error())
	}
	return &result, action, nil
}

func decodeAs[T any](method string, raw []byte, read func(*decoder) T) (*T, *Error) {
	value, err := decode(raw, read)
	if err != nil {
		return nil, errMalformed(method, err.Error())
	}
	return &value, nil
}

// withoutBadItems rewrites a page, since one bad item must not hide the rest of a list.
func withoutBadItems(op *operationInfo, raw []byte, callbacks *callbacks) []byte {
	var page map[string]json.RawMessage
	var items []json.RawMessage
	if json.Unmarshal(raw, &page) != nil || json.Unmarshal(page[op.itemsKey], &items) != nil || items == nil {
		return raw
	}
	good := items[:0]
	for index, item := range items {
		if _, err := decode(item, func(d *decoder) any { op.checkItem(d); return nil }); err != nil {
			callbacks.warn(textItemLeftOut(int64(index), op.method, err.Error()))
		} else {
			good = append(good, item)
		}
	}
	// What has just been parsed cannot fail to encode.
	page[op.itemsKey], _ = json.Marshal(good)
	rewritten, _ := json.Marshal(page)
	return rewritten
}
