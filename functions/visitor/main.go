// Visitor is the Lambda function that issues challenges, checks answers and serves the widget.
package main

import (
	"gestalt/functions/internal/web"
	"gestalt/internal/gate"
)

func main() { web.Serve(gate.Visitor) }
