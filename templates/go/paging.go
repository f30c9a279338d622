package sextet

import (
	"context"
	"errors"
	"iter"
)

// pagedList is an operation whose results come in pages. The instances are generated.
type pagedList[Params, Page, Item any] struct {
	operation *operation[Params, Page]
	setCursor func(*Params, *string)
	page      func(*Page) (items []Item, nextCursor *string)
}

// all yields the items of every page. A page is fetched when the one before it is used up.
func (l pagedList[P, R, I]) all(ctx context.Context, rt *runtime, params P, options []CallOption) iter.Seq2[I, error] {
	return func(yield func(I, error) bool) {
		if err := l.walk(ctx, rt, params, options, func(item I) bool { return yield(item, nil) }); err != nil {
			var none I
			yield(none, err)
		}
	}
}

func (l pagedList[P, R, I]) walk(ctx context.Context, rt *runtime, params P, options []CallOption, visit func(I) bool) error {
	cursors := map[string]bool{}
	for {
		page, err := invoke(ctx, rt, l.operation, params, options)
		if err != nil {
			return err
		}
		items, cursor := l.page(page)
		for _, item := range items {
			if !visit(item) {
				return nil
			}
		}
		switch decidePage(pageFacts{
			hasCursor: cursor != nil,
			seen:      cursor != nil && cursors[*cursor],
			pagesLeft: len(cursors)+1 < rt.options.MaxPages,
		}) {
		case pageActionStop:
			return nil
		case pageActionFailLoop:
			return errCursorLoop(l.operation.method)
		case pageActionFailLimit:
			return errTooManyPages(l.operation.method, int64(rt.options.MaxPages))
		case pageActionFetchNext:
			cursors[*cursor] = true
			l.setCursor(&params, cursor)
		}
	}
}

// collect returns the whole list. It is empty if the server does not have it.
func (l pagedList[P, R, I]) collect(ctx context.Context, rt *runtime, options []CallOption) (items []I, err error) {
	if !rt.offers(&l.operation.operationInfo) {
		return nil, nil
	}
	var params P
	err = l.walk(ctx, rt, params, options, func(item I) bool {
		items = append(items, item)
		return true
	})
	// Many servers announce resources and have no method for templates.
	var refusal *Error
	if len(items) == 0 && errors.As(err, &refusal) && refusal.RPC != nil && refusal.RPC.Code == CodeMethodNotFound {
		return nil, nil
	}
	return items, err
}

type catalogFiller func(context.Context, *runtime, []CallOption) error

func (l pagedList[P, R, I]) filler(items *[]I) catalogFiller {
	return func(ctx context.Context, rt *runtime, options []CallOption) (err error) {
		*items, err = l.collect(ctx, rt, options)
		return err
	}
}
