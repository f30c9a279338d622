package main

import (
	"context"
	"os/exec"

	"bench/measure"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	ctx := context.Background()
	var transport mcp.Transport = &mcp.CommandTransport{Command: exec.Command(measure.Target, measure.Args...)}
	if measure.IsHTTP {
		transport = &mcp.StreamableClientTransport{Endpoint: measure.Target}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session := measure.Must(client.Connect(ctx, transport, nil))
	defer session.Close()
	measure.Run(func(text string) string {
		params := &mcp.CallToolParams{Name: "echo", Arguments: map[string]any{"text": text}}
		return measure.Must(session.CallTool(ctx, params)).Content[0].(*mcp.TextContent).Text
	})
}
