package sextet

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"
)

// definition is what a call needs to know of its tool. The zero value stands for an unknown tool.
type definition struct {
	repeatable bool
	taskNeed   string
	headers    paramHeaders
	// validator is nil without an output schema. It compiles on first use, and gives nil if that is unusable.
	validator func() validator
}

type toolScope struct {
	definitions map[string]definition
	// loaded closes when the list has come, has failed or is overdue. It is nil until a call needs the list.
	loaded chan struct{}
}

// toolIndex holds the tools that the client has seen listed, apart for each set of per-call credentials.
type toolIndex struct {
	mu     sync.Mutex
	scopes map[string]*toolScope
}

func (x *toolIndex) clear() {
	x.mu.Lock()
	defer x.mu.Unlock()
	clear(x.scopes)
}

// scope needs the lock.
func (x *toolIndex) scope(call *callOptions) *toolScope {
	key, _ := splitCredentials(call.headers)
	if x.scopes[key] == nil {
		for other := range x.scopes {
			if len(x.scopes) >= maxToolScopes {
				delete(x.scopes, other)
			}
		}
		x.scopes[key] = &toolScope{definitions: map[string]definition{}}
	}
	return x.scopes[key]
}

// definitionOf lists the tools, unless that has been tried. A list that fails or is slow does not stop the call.
func (rt *runtime) definitionOf(ctx context.Context, name string, call *callOptions) (definition, *Error) {
	rt.index.mu.Lock()
	scope := rt.index.scope(call)
	known, isKnown := scope.definitions[name]
	if !isKnown && scope.loaded == nil {
		scope.loaded = make(chan struct{})
		go rt.loadTools(scope.loaded, call.headers)
	}
	loaded := scope.loaded
	rt.index.mu.Unlock()
	if isKnown {
		return known, nil
	}
	select {
	case <-loaded:
	case <-ctx.Done():
		return definition{}, interruption(ctx, opCallTool.method)
	}
	rt.index.mu.Lock()
	defer rt.index.mu.Unlock()
	return scope.definitions[name], nil
}

func (rt *runtime) loadTools(loaded chan struct{}, headers map[string]string) {
	release := sync.OnceFunc(func() { close(loaded) })
	defer release()
	defer time.AfterFunc(rt.options.BackgroundWait, release).Stop()
	_, err := listTools.collect(context.Background(), rt, []CallOption{WithHeaders(headers)})
	// The call itself reports these.
	if err != nil && !errors.Is(err, ErrClosed) && !errors.Is(err, ErrConfig) {
		rt.callbacks.warn(textToolsNotLoaded(err.Error()))
	}
}

// fetchTools learns from a page of tools, and takes out those whose headers are invalid.
func (rt *runtime) fetchTools(ctx context.Context, a attempt) (*ListToolsResult, *Error) {
	// A page that a change notice overtakes goes to a scope that is no longer used.
	rt.index.mu.Lock()
	scope := rt.index.scope(a.call)
	rt.index.mu.Unlock()
	page, err := fetch(ctx, rt, opListTools, a)
	if err != nil {
		return nil, err
	}
	mirrorsHeaders := rt.wire.isHTTP() && rt.server.Load().Era == EraModern
	kept := page.Tools[:0]
	rt.index.mu.Lock()
	defer rt.index.mu.Unlock()
	for _, tool := range page.Tools {
		known, problem := rt.define(&tool), ""
		if mirrorsHeaders {
			known.headers, problem = findParamHeaders(tool.InputSchema)
		}
		if problem != "" {
			rt.callbacks.warn(textToolLeftOut(tool.Name, problem))
			continue
		}
		scope.definitions[tool.Name] = known
		kept = append(kept, tool)
	}
	page.Tools = kept
	return page, nil
}

func (rt *runtime) define(tool *Tool) definition {
	known := definition{
		repeatable: tool.Annotations.GetReadOnlyHint() || tool.Annotations.GetIdempotentHint(),
		taskNeed:   string(tool.Execution.GetTaskSupport()),
	}
	if tool.OutputSchema != nil {
		name, schema := tool.Name, bytes.Clone(tool.OutputSchema)
		known.validator = sync.OnceValue(func() validator {
			validate, err := compileValidator(schema)
			if err != nil {
				rt.callbacks.warn(textSchemaUnusable(name, err.Error()))
				return nil
			}
			return validate
		})
	}
	return known
}
