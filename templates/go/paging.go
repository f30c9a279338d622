package sextet

import (
	"context"
	"errors"
	"iter"
)

// list is an operation whose results come in pages. The instances are generated.
type list[Params, Page, Item any] struct {
	operation *operation[Params, Page]
	setCursor func(*Params, *string)
	page      func(*Page) (items []Item, nextCursor *string)
}

// all yields the items of every page. A page is fetched when the one before it is used up.
func (l list[P, R, I]) all(ctx context.Context, s *session, params P, options []CallOption) iter.Seq2[I, error] {
	return func(yield func(I, error) bool) {
		if err := l.walk(ctx, s, params, options, func(item I) bool { return yield(item, nil) }); err != nil {
			var none I
			yield(none, err)
		}
	}
}

func (l list[P, R, I]) walk(ctx context.Context, s *session, params P, options []CallOption, visit func(I) bool) error {
	cursors := map[string]bool{}
	for {
		page, err := invoke(ctx, s, l.operation, params, options)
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
			pagesLeft: len(cursors)+1 < s.options.MaxPages,
		}) {
		case pageActionStop:
			return nil
		case pageActionFailLoop:
			return errCursorLoop(l.operation.method)
		case pageActionFailLimit:
			return errTooManyPages(l.operation.method, int64(s.options.MaxPages))
		case pageActionFetchNext:
			cursors[*cursor] = true
			l.setCursor(&params, cursor)
		}
	}
}

type catalogFiller func(context.Context, *session, []CallOption) error

func (l list[P, R, I]) filler(items *[]I) catalogFiller {
	return func(ctx context.Context, s *session, options []CallOption) error {
		if !s.offers(&l.operation.operationInfo) {
			return nil
		}
		var params P
		err := l.walk(ctx, s, params, options, func(item I) bool {
			*items = append(*items, item)
			return true
		})
		// Many servers announce resources and have no method for templates.
		var refusal *Error
		if len(*items) == 0 && errors.As(err, &refusal) && refusal.RPC != nil && refusal.RPC.Code == CodeMethodNotFound {
			return nil
		}
		return err
	}
}
