"""The ONNX target. `lowering` turns IR ops into ONNX nodes with the functions in `ops`, and `writer` saves them."""
