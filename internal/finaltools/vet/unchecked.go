package vet

import (
	"slices"
	"strings"
)

// checkErrors reports the first error in r that is lost.
func (r *result) checkErrors() {
	errs := slices.DeleteFunc(slices.Clone(r.parts), func(in part) bool { return !isError(in.typ) || r.weight(in) == harmless })
	for _, e := range errs {
		// other is an error that is in e's Result, or that e's Result is in.
		other := slices.IndexFunc(errs, func(in part) bool { return in != e && (isAround(in, e) || isAround(e, in)) })
		switch {
		case !r.isLost(e, other >= 0):
			continue
		case other < 0 || !covers(r.read, errs[other].path):
			r.report(unchecked, r.call.Pos(), "%s is never read, so a failure goes unnoticed; %s", r.describe(e), r.readIt(errs))
		case isAround(e, errs[other]):
			r.report(unchecked, r.call.Pos(), "only the inner of two errors from %s is read, so a timeout, a panic or an abort looks like success; %s",
				r.name, r.readBoth(errs[other]))
		default:
			r.report(unchecked, r.call.Pos(), "only the outer of two errors from %s is read, so a failure of the work itself looks like success; %s",
				r.name, r.readBoth(e))
		}
		return
	}
}

// isAround reports whether outer is the Err of a Result whose Value has inner in it.
func isAround(outer, inner part) bool {
	result, ok := strings.CutSuffix(outer.path, ".Err")
	return ok && under(inner.path, result+".Value")
}

func (r *result) isLost(e part, nested bool) bool {
	w := r.weight(e)
	switch {
	case covers(r.read, e.path) || covers(r.ignored, e.path):
		return false
	case slices.Contains(r.skipped, e.path) && strings.HasSuffix(e.path, ".Err") && (!nested || w == closure):
		return false // v, _ := is how Go ignores an error, but with two it hides a mistake
	}
	return w == serious || slices.ContainsFunc(r.read, func(path string) bool { return under(path, e.chain) })
}

// describe names an error for a message.
func (r *result) describe(e part) string {
	path := strings.TrimPrefix(e.path, r.prefix)
	switch {
	case !under(e.path, r.prefix):
		return "the error from " + spelling(r.call)
	case strings.Contains(path, ".Left"):
		return "the error in the Left of " + r.name
	case strings.Contains(path, ".Right"):
		return "the error in the Right of " + r.name
	case strings.Contains(path, "[]"):
		return "the error in each value of " + r.name
	}
	return "the error from " + r.name
}

func (r *result) readIt(errs []part) string {
	const orIgnore = ", or assign it to _ to ignore it"
	_, isAwaited := r.calls(r.call, futurePath+".Await")
	switch path := errs[0].path; {
	case len(errs) == 2 && isAround(errs[0], errs[1]):
		return r.readBoth(errs[1]) + orIgnore
	case isAwaited && path == ".Err":
		return "check the error that future.Try gives" + orIgnore
	case isAwaited && path == "[].Err":
		return "use future.TryJoin and check its error" + orIgnore
	case isBranch(r.info.TypeOf(r.call)):
		return "check the branch's Value" + orIgnore
	}
	return "check it" + orIgnore
}

// readBoth returns the remedy for an inner error and the one around it.
func (r *result) readBoth(inner part) string {
	path, timed := strings.TrimPrefix(inner.path, r.prefix), false
	if r.future != nil {
		timed = typeName(r.info.TypeOf(r.value(r.future))) == timerPath+".Limit"
	}
	switch {
	case timed && path == ".Value":
		return "use timer.Within, which gives one error"
	case timed && path == ".Value.Err":
		return "use timer.TryTimeout, which gives one error"
	case inner.path == ".Value" && r.unpacks(r.call):
		return "check errors.Join(" + spelling(r.call) + "(...))"
	case inner.path == ".Value" && r.future != nil:
		return "check errors.Join(future.Try(...))"
	case inner.path == ".Value.Value" && isBranch(r.info.TypeOf(r.call)):
		return "check errors.Join(branch.Value.Get())"
	}
	return "check the outer error, and then the one in the value"
}
