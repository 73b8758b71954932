<?xml version="1.0" encoding="UTF-8"?>
<net name="model" version="11">
<layers>
<layer id="0" name="x" type="Parameter" version="opset1">
	<data shape="?,3" element_type="f32"/>
	<output><port id="0" names="x:0" precision="FP32"><dim>-1</dim><dim>3</dim></port></output>
</layer>
<layer id="1" name="w" type="Const" version="opset1">
	<data element_type="f32" shape="3" offset="0" size="12"/>
	<output><port id="0" names="w:0" precision="FP32"><dim>3</dim></port></output>
</layer>
<layer id="2" name="scaled" type="Multiply" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>-1</dim><dim>3</dim></port><port id="1" precision="FP32"><dim>3</dim></port></input>
	<output><port id="2" names="scaled:0" precision="FP32"><dim>-1</dim><dim>3</dim></port></output>
</layer>
<layer id="3" name="y" type="ReLU" version="opset1">
	<input><port id="0" precision="FP32"><dim>-1</dim><dim>3</dim></port></input>
	<output><port id="1" names="y:0" precision="FP32"><dim>-1</dim><dim>3</dim></port></output>
</layer>
<layer id="4" name="y:0/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>-1</dim><dim>3</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="0" from-port="0" to-layer="2" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="2" to-port="1"/>
<edge from-layer="2" from-port="2" to-layer="3" to-port="0"/>
<edge from-layer="3" from-port="1" to-layer="4" to-port="0"/>
</edges>
<rt_info>
<MO_version value="0.1.0"/>
<conversion_parameters>
<input_model value="tiny.pbtxt"/>
</conversion_parameters>
</rt_info>
</net>
