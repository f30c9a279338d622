package main

import (
	"context"

	"bench/measure"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

func main() {
	ctx := context.Background()
	var wire transport.Interface = transport.NewStdio(measure.Target, nil, measure.Args...)
	if measure.IsHTTP {
		wire = measure.Must(transport.NewStreamableHTTP(measure.Target))
	}
	session := client.NewClient(wire)
	measure.Must(0, session.Start(ctx))
	defer session.Close()
	measure.Must(session.Initialize(ctx, mcp.InitializeRequest{}))
	measure.Run(func(text string) string {
		request := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "echo", Arguments: map[string]any{"text": text}}}
		return measure.Must(session.CallTool(ctx, request)).Content[0].(mcp.TextContent).Text
	})
}
