package sextet

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
)

var inputOptions = map[inputKind]string{inputKindRoots: "Roots", inputKindForm: "Elicitation", inputKindURL: "URLElicitation"}

// input answers a server's requests for input, in a round, in a task or on a legacy connection alike.
type input struct {
	options *Options
	roots   atomic.Pointer[[]Root]
}

func (in *input) setRoots(roots []Root) *Error {
	if in.options.Roots == nil {
		return errRootsNotOffered()
	}
	for _, root := range roots {
		if !strings.HasPrefix(root.URI, rootScheme) {
			return errBadRoot(root.URI)
		}
	}
	in.roots.Store(pointerTo(slices.Clone(roots)))
	return nil
}

// answersAnything says whether a legacy server may have anything to ask.
func (in *input) answersAnything() bool {
	capabilities := in.capabilities(false)
	return capabilities.Roots != nil || capabilities.Elicitation != nil
}

func (in *input) capabilities(modern bool) (capabilities ClientCapabilities) {
	if in.options.Roots != nil {
		if capabilities.Roots = (&RootsCapability{}); !modern {
			capabilities.Roots.ListChanged = pointerTo(true)
		}
	}
	var modes ElicitationCapability
	if in.options.Elicitation != nil {
		modes.Form, capabilities.Elicitation = emptyObject, &modes
	}
	if in.options.URLElicitation != nil {
		modes.URL, capabilities.Elicitation = emptyObject, &modes
	}
	if modern {
		capabilities.Extensions = map[string]json.RawMessage{tasksExtension: emptyObject}
	}
	return capabilities
}

// answerAll answers the requests one after another, so that a user sees one question at a time.
func (in *input) answerAll(ctx context.Context, requests map[string]InputRequest) (map[string]InputResponse, *Error) {
	answers := map[string]InputResponse{}
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		// What was decoded cannot fail to encode, and a request for input has the members of an envelope.
		data, _ := marshal(requests[key], writeVariant)
		request, _ := decode(data, readEnvelope)
		var err *Error
		if answers[key], err = in.answer(ctx, request.method, request.params); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// answer returns as soon as ctx ends, whether or not the handler has.
func (in *input) answer(ctx context.Context, method string, params json.RawMessage) (InputResponse, *Error) {
	kind := classifyInput(method, params)
	hasHandler := map[inputKind]bool{
		inputKindRoots: in.options.Roots != nil,
		inputKindForm:  in.options.Elicitation != nil,
		inputKindURL:   in.options.URLElicitation != nil,
	}[kind]
	switch decideInput(inputFacts{kind: kind, hasHandler: hasHandler, samplingExists: hasSampling}) {
	case inputActionFailUnknown:
		return nil, errInputUnknown(method)
	case inputActionFailSampling:
		return nil, errSamplingUnsupported()
	case inputActionFailNoHandler:
		return nil, errInputUnavailable(method, inputOptions[kind])
	}
	switch kind {
	case inputKindForm:
		return ask(ctx, method, params, readElicitRequestFormParams, in.fillForm)
	case inputKindURL:
		return ask(ctx, method, params, readElicitRequestURLParams, in.options.URLElicitation)
	default:
		return &ListRootsResult{Roots: *in.roots.Load()}, nil
	}
}

func (in *input) fillForm(ctx context.Context, form ElicitRequestFormParams) (ElicitResult, error) {
	answer, err := in.options.Elicitation(ctx, form)
	if err != nil || answer.Action != ElicitActionAccept {
		return answer, err
	}
	content := map[string]json.RawMessage{}
	for name, field := range form.RequestedSchema.Properties {
		data, _ := marshal(field, writeVariant)
		if value := memberAt(data, "default"); value != nil {
			content[name] = value
		}
	}
	maps.Copy(content, answer.Content)
	answer.Content = content
	return answer, nil
}

func ask[P any](
	ctx context.Context,
	method string,
	raw json.RawMessage,
	read func(*decoder) P,
	handler func(context.Context, P) (ElicitResult, error),
) (InputResponse, *Error) {
	params, err := decode(raw, read)
	if err != nil {
		return nil, errMalformed(method, err.Error())
	}
	if ctx.Err() != nil {
		return nil, interruption(ctx, method)
	}
	var answer ElicitResult
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
		}()
		if answer, err = handler(ctx, params); err == nil {
			_, err = marshal(answer, writeElicitResult)
		}
	}()
	select {
	case <-done:
	case <-ctx.Done():
		return nil, interruption(ctx, method)
	}
	if err != nil {
		failure := errHandlerFailed(method, err.Error())
		failure.cause = err
		return nil, failure
	}
	return &answer, nil
}

func classifyInput(method string, params json.RawMessage) inputKind {
	mode, _ := decode(params, func(d *decoder) string { return cmp.Or(d.tag("mode"), "form") })
	switch {
	case method == requestListRoots:
		return inputKindRoots
	case method == requestCreateMessage:
		return inputKindSampling
	case method == requestElicit && mode == "form":
		return inputKindForm
	case method == requestElicit && mode == "url":
		return inputKindURL
	default:
		return inputKindOther
	}
}

// Accept is the answer of a user who filled in a form. The values are a struct or a map, as encoding/json takes them.
func Accept(values any) (ElicitResult, error) {
	data, err := json.Marshal(values)
	return ElicitResult{Action: ElicitActionAccept, Content: membersOf(data)}, err
}
