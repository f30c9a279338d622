package sextet

import (
	"context"
	"slices"
	"strings"
	"time"
)

type connection struct {
	link   *link
	server Server
}

// negotiation finds out which era the server speaks, and opens a connection in it.
type negotiation struct {
	*rpc
	ctx   context.Context
	info  Implementation
	input *input
}

// connect takes the era of the previous connection to this endpoint, if there was one.
func (n negotiation) connect(remembered Era) (connection, *Error) {
	if err := n.wire.open(); err != nil {
		return connection{}, err
	}
	if n.options.Era == EraChoiceLegacy || remembered == EraLegacy {
		return n.initialize(handshakeProbeSkipped, nil)
	}
	return n.probe(n.options.Era == EraChoiceModern)
}

func (n negotiation) probe(modernOnly bool) (connection, *Error) {
	l := newModernLink(n.info, n.input.capabilities(true))
	a := attempt{link: l, handshake: probeHandshake}
	a.timeout, a.timeoutOption = n.probeTimeout(modernOnly)
	result, cause := sendHandshake(n, opDiscover, RequestParams{}, a)

	var err *Error
	reply, versions := probeReplyVersions, []string(nil)
	if cause == nil {
		versions = result.SupportedVersions
	} else if err, versions = cause.err, supportedVersions(cause.err); versions == nil {
		reply = probeReplyOf(cause, n.wire.isHTTP())
	}

	switch decideProbe(probeFacts{reply: reply, overlap: overlapOf(versions), modernOnly: modernOnly}) {
	case probeActionUseModern:
		return connection{l, modernServer(result)}, nil
	case probeActionInitialize:
		return n.initialize(handshakeProbeOf(reply), err)
	case probeActionRestartAndInitialize:
		if err := n.wire.open(); err != nil {
			return connection{}, err
		}
		return n.initialize(handshakeProbeOf(reply), err)
	case probeActionFailVersions:
		ours := []string{modernVersion}
		if !modernOnly {
			ours = append(ours, legacyVersions...)
		}
		return connection{}, noCommonVersion(versions, ours)
	case probeActionFailNotModern:
		return connection{}, errNotModern(err.Message).causedBy(err)
	default:
		return connection{}, err
	}
}

func (n negotiation) probeTimeout(modernOnly bool) (time.Duration, string) {
	switch {
	case modernOnly:
		// With no fallback to turn to, a slow server gets the usual time.
		return opDiscover.timeout(n.options), opDiscover.timeoutOption
	case n.wire.isHTTP():
		return n.options.HTTPProbeTimeout, "HTTPProbeTimeout"
	default:
		return n.options.StdioProbeTimeout, "StdioProbeTimeout"
	}
}

func (n negotiation) initialize(probe handshakeProbe, probeErr *Error) (connection, *Error) {
	l := &link{}
	params := InitializeRequestParams{ProtocolVersion: legacyVersion, Capabilities: n.input.capabilities(false), ClientInfo: n.info}
	a := attempt{link: l, handshake: initializeHandshake}
	a.timeout, a.timeoutOption = opInitialize.timeout(n.options), opInitialize.timeoutOption
	result, cause := sendHandshake(n, opInitialize, params, a)

	legacyOnly := n.options.Era == EraChoiceLegacy
	switch decideHandshake(handshakeFacts{reply: handshakeReplyOf(result, cause), probe: probe, legacyOnly: legacyOnly}) {
	case handshakeActionUseLegacy:
		l.version.Store(&result.ProtocolVersion)
		<-n.notify(l, notificationInitialized, nil, nil)
		return connection{l, legacyServer(result)}, nil
	case handshakeActionFallBackToSse:
		switched, err := n.wire.fallBack()
		if switched {
			return n.initialize(probe, probeErr)
		}
		// If the URL is no event stream either, the POST's failure says more than this one.
		if err == nil || err.Kind != ErrBlocked {
			err = cause.err
		}
		return connection{}, err
	case handshakeActionProbeAgain:
		return n.probe(true)
	case handshakeActionFailVersions:
		return connection{}, noCommonVersion([]string{result.ProtocolVersion}, legacyVersions)
	case handshakeActionReportProbe:
		return connection{}, probeErr
	default:
		return connection{}, cause.err
	}
}

func sendHandshake[P, R any](n negotiation, op *operation[P, R], params P, a attempt) (*R, *failure) {
	a.method, a.call = op.method, plainCall
	// Connect has checked that the client's info can be encoded.
	a.params, _ = marshal(params, op.write)
	raw, cause := n.request(n.ctx, a)
	if cause != nil {
		return nil, cause
	}
	result, _, err := readResult(op, raw, n.callbacks)
	if err != nil {
		return nil, failed(err)
	}
	return result, nil
}

// supportedVersions returns the versions that an unsupported-version error lists, and nil for any other error.
func supportedVersions(err *Error) []string {
	if err.RPC == nil || classifyErrorCode(err.RPC.Code) != errorCodeUnsupportedVersion {
		return nil
	}
	if data, problem := decode(err.RPC.Data, readUnsupportedVersionData); problem == nil {
		return data.Supported
	}
	return nil
}

func probeReplyOf(cause *failure, isHTTP bool) probeReply {
	switch kind := cause.err.Kind; {
	case cause.isLost && !isHTTP:
		return probeReplyExit
	case cause.isLost && cause.loss == retryLossUnsent:
		return probeReplyUnreachable
	case kind == ErrRPC && classifyErrorCode(cause.err.RPC.Code) == errorCodeModernOnly:
		return probeReplyModernError
	case kind == ErrAuth:
		return probeReplyUnauthorized
	case kind == ErrTimeout:
		return probeReplySilence
	case kind == ErrRPC || kind == ErrConnect || kind == ErrInvalidResponse:
		return probeReplyOther
	default:
		return probeReplyUnreachable
	}
}

func overlapOf(versions []string) probeOverlap {
	switch {
	case slices.Contains(versions, modernVersion):
		return probeOverlapModern
	case slices.ContainsFunc(versions, isLegacyVersion):
		return probeOverlapLegacy
	default:
		return probeOverlapNone
	}
}

func isLegacyVersion(version string) bool { return slices.Contains(legacyVersions, version) }

func handshakeProbeOf(reply probeReply) handshakeProbe {
	switch reply {
	case probeReplySilence:
		return handshakeProbeSilent
	case probeReplyUnauthorized:
		return handshakeProbeUnauthorized
	default:
		return handshakeProbeAnswered
	}
}

func handshakeReplyOf(result *InitializeResult, cause *failure) handshakeReply {
	switch {
	case cause == nil && isLegacyVersion(result.ProtocolVersion):
		return handshakeReplyAccepted
	case cause == nil:
		return handshakeReplyForeignVersion
	case slices.Contains(supportedVersions(cause.err), modernVersion):
		return handshakeReplyWantsModern
	case cause.err.Kind == ErrRPC:
		return handshakeReplyRefused
	case cause.err.HTTP != nil && classifyPostStatus(int64(cause.err.HTTP.Status)) == postStatusNoEndpoint:
		return handshakeReplyNoEndpoint
	default:
		return handshakeReplyOther
	}
}

func modernServer(result *DiscoverResult) Server {
	server := Server{Era: EraModern, ProtocolVersion: modernVersion}
	if result != nil {
		server.Info = result.Meta.GetServerInfo()
		server.Capabilities = &result.Capabilities
		server.Instructions = result.Instructions
	}
	return server
}

func legacyServer(result *InitializeResult) Server {
	return Server{
		Era:             EraLegacy,
		ProtocolVersion: result.ProtocolVersion,
		Info:            &result.ServerInfo,
		Capabilities:    &result.Capabilities,
		Instructions:    result.Instructions,
	}
}

func noCommonVersion(theirs, ours []string) *Error {
	return errNoCommonVersion(strings.Join(theirs, ", "), strings.Join(ours, ", "))
}
