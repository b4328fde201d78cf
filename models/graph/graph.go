// Package graph composes ONNX graphs in Go. An algorithm that alternates
// between model calls and arithmetic becomes one graph, so that its tensors
// stay on the device from the first step to the last.
package graph

import (
	"fmt"
	"strconv"

	onnx "github.com/gomlx/compute-onnx/support/protos"
	"google.golang.org/protobuf/proto"
)

// opset is the same as OPSET in models/train/graph.py.
const opset, irVersion = 20, 9

// A Value is a tensor that a graph computes.
type Value string

// A Graph is under construction. The runtime checks it when a session opens.
type Graph struct {
	// Batch, if it is set before any input, fixes the batch's size. The runtime plans
	// a long graph many times faster when it knows every shape.
	Batch  int
	proto  onnx.GraphProto
	values int
	// shared holds the constants of spliced models that are already present.
	shared map[Value]bool
}

// New returns an empty graph.
func New() *Graph { return &Graph{shared: map[Value]bool{}} }

func (g *Graph) fresh() string {
	g.values++
	return "v" + strconv.Itoa(g.values)
}

// Input declares a batch of float tensors of the given shape. An axis of size 0 may have any size.
func (g *Graph) Input(shape ...int) Value {
	dims := []*onnx.TensorShapeProto_Dimension{{Value: &onnx.TensorShapeProto_Dimension_DimParam{DimParam: "N"}}}
	if g.Batch != 0 {
		dims, shape = nil, append([]int{g.Batch}, shape...)
	}
	for _, size := range shape {
		dim := new(onnx.TensorShapeProto_Dimension)
		if size != 0 {
			dim.Value = &onnx.TensorShapeProto_Dimension_DimValue{DimValue: int64(size)}
		}
		dims = append(dims, dim)
	}
	name := g.fresh()
	g.proto.Input = append(g.proto.Input, floats(name, &onnx.TensorShapeProto{Dim: dims}))
	return Value(name)
}

func floats(name string, shape *onnx.TensorShapeProto) *onnx.ValueInfoProto {
	tensor := &onnx.TypeProto_Tensor{ElemType: int32(onnx.TensorProto_FLOAT), Shape: shape}
	return &onnx.ValueInfoProto{Name: name, Type: &onnx.TypeProto{Value: &onnx.TypeProto_TensorType{TensorType: tensor}}}
}

// Floats adds a constant. With no shape it is a scalar.
func (g *Graph) Floats(data []float32, shape ...int64) Value {
	return g.constant(&onnx.TensorProto{DataType: int32(onnx.TensorProto_FLOAT), Dims: shape, FloatData: data})
}

// Scalar adds a constant number.
func (g *Graph) Scalar(value float64) Value { return g.Floats([]float32{float32(value)}) }

// Ints adds a constant list, such as a shape or some axes.
func (g *Graph) Ints(values ...int64) Value {
	return g.constant(&onnx.TensorProto{DataType: int32(onnx.TensorProto_INT64), Dims: []int64{int64(len(values))}, Int64Data: values})
}

func (g *Graph) constant(tensor *onnx.TensorProto) Value {
	tensor.Name = g.fresh()
	g.proto.Initializer = append(g.proto.Initializer, tensor)
	return Value(tensor.Name)
}

// An Attribute is a fixed setting of an operator.
type Attribute = *onnx.AttributeProto

// Int returns a whole-number attribute.
func Int(name string, value int64) Attribute {
	return &onnx.AttributeProto{Name: name, Type: onnx.AttributeProto_INT, I: value}
}

// String returns a text attribute.
func String(name, value string) Attribute {
	return &onnx.AttributeProto{Name: name, Type: onnx.AttributeProto_STRING, S: []byte(value)}
}

// Op applies an ONNX operator.
func (g *Graph) Op(operator string, inputs ...Value) Value { return g.OpWith(operator, nil, inputs...) }

// OpWith applies an ONNX operator with an attribute.
func (g *Graph) OpWith(operator string, attribute Attribute, inputs ...Value) Value {
	node := &onnx.NodeProto{OpType: operator, Output: []string{g.fresh()}}
	for _, input := range inputs {
		node.Input = append(node.Input, string(input))
	}
	if attribute != nil {
		node.Attribute = []Attribute{attribute}
	}
	g.proto.Node = append(g.proto.Node, node)
	return Value(node.Output[0])
}

// Add returns a + b.
func (g *Graph) Add(a, b Value) Value { return g.Op("Add", a, b) }

// Sub returns a - b.
func (g *Graph) Sub(a, b Value) Value { return g.Op("Sub", a, b) }

// Scale returns factor * x.
func (g *Graph) Scale(x Value, factor float64) Value { return g.Op("Mul", x, g.Scalar(factor)) }

// Clip limits x to [low, high].
func (g *Graph) Clip(x Value, low, high float64) Value {
	return g.Op("Clip", x, g.Scalar(low), g.Scalar(high))
}

// Encode returns the graph as an ONNX file, with the names of its inputs.
func (g *Graph) Encode(output Value) (model []byte, inputs []string, err error) {
	g.proto.Name = "gestalt"
	g.proto.Output = []*onnx.ValueInfoProto{floats(string(output), nil)}
	for _, input := range g.proto.Input {
		inputs = append(inputs, input.Name)
	}
	model, err = proto.Marshal(&onnx.ModelProto{
		IrVersion: irVersion, OpsetImport: []*onnx.OperatorSetIdProto{{Version: opset}, {Domain: "com.microsoft", Version: 1}}, Graph: &g.proto,
	})
	if err != nil {
		return nil, nil, fmt.Errorf("encoding a graph: %w", err)
	}
	return model, inputs, nil
}
