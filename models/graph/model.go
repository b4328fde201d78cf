package graph

import (
	"fmt"
	"path"
	"slices"

	onnx "github.com/gomlx/compute-onnx/support/protos"
	"google.golang.org/protobuf/proto"
)

// A Model is an exported graph that other graphs can call.
type Model struct {
	name      string
	inputs    []*onnx.ValueInfoProto
	constants map[string]*onnx.TensorProto
	producers map[string]*onnx.NodeProto
	// varying holds the values that depend on an input.
	varying map[string]bool
}

// Parse reads an ONNX file. folder holds the weights that it points to.
func Parse(name string, file []byte, folder string) (*Model, error) {
	var parsed onnx.ModelProto
	if err := proto.Unmarshal(file, &parsed); err != nil {
		return nil, fmt.Errorf("reading the graph of %s: %w", name, err)
	}
	m := &Model{
		name: name, inputs: parsed.GetGraph().GetInput(),
		constants: map[string]*onnx.TensorProto{}, producers: map[string]*onnx.NodeProto{}, varying: map[string]bool{},
	}
	for _, input := range m.inputs {
		m.varying[input.Name] = true
	}
	for _, tensor := range parsed.GetGraph().GetInitializer() {
		m.constants[tensor.Name] = tensor
		tensor.Name = name + "/" + tensor.Name
		for _, entry := range tensor.ExternalData {
			if entry.Key == "location" {
				entry.Value = path.Join(folder, entry.Value)
			}
		}
	}
	for _, node := range parsed.GetGraph().GetNode() {
		varies := slices.ContainsFunc(node.Input, func(input string) bool { return m.varying[input] })
		for _, output := range node.Output {
			m.producers[output], m.varying[output] = node, varies
		}
	}
	return m, nil
}

// InputShape returns the shape of the model's i-th input, less the batch axis.
// An axis that may have any size is 0.
func (m *Model) InputShape(i int) (shape []int) {
	for _, dim := range m.inputs[i].GetType().GetTensorType().GetShape().GetDim()[1:] {
		shape = append(shape, int(dim.GetDimValue()))
	}
	return shape
}

// Call copies in the nodes that one of a model's outputs needs, and returns
// that output. Inputs that it does not need may be left off the end. However
// often a model is called, the graph holds its weights once.
func (g *Graph) Call(m *Model, output string, inputs ...Value) Value {
	names := map[string]Value{"": ""} // the empty name is an omitted input
	for i, input := range inputs {
		names[m.inputs[i].Name] = input
	}
	return g.splice(m, output, names)
}

func (g *Graph) splice(m *Model, name string, names map[string]Value) Value {
	if value, ok := names[name]; ok {
		return value
	}
	shared := Value(m.name + "/" + name)
	if g.shared[shared] {
		return shared
	}
	if tensor, ok := m.constants[name]; ok {
		g.proto.Initializer = append(g.proto.Initializer, tensor)
		g.shared[shared] = true
		return shared
	}
	original, ok := m.producers[name]
	if !ok {
		panic(fmt.Sprintf("graph: %s has no value %q", m.name, name))
	}
	node := &onnx.NodeProto{Domain: original.Domain, OpType: original.OpType, Attribute: original.Attribute}
	for _, input := range original.Input {
		node.Input = append(node.Input, string(g.splice(m, input, names)))
	}
	for _, output := range original.Output {
		if m.varying[output] {
			names[output] = Value(g.fresh())
		} else {
			names[output] = Value(m.name + "/" + output)
			g.shared[names[output]] = true
		}
		node.Output = append(node.Output, string(names[output]))
	}
	g.proto.Node = append(g.proto.Node, node)
	return names[name]
}
