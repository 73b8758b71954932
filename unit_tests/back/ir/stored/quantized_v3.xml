<?xml version="1.0" encoding="UTF-8"?>
<net name="quantized_v3" version="11">
<layers>
<layer id="0" name="x" type="Parameter" version="opset1">
	<data shape="1,4" element_type="i8"/>
	<output><port id="0" names="x" precision="I8"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="1" name="y/tmp_Const" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="0" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="2" name="y/tmp_Const_1" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="8" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="3" name="y/tmp_Const_2" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="16" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="4" name="y/tmp_Const_3" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="24" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="5" name="y/tmp_Convert" type="Convert" version="opset1">
	<data destination_type="f32"/>
	<input><port id="0" precision="I8"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="6" name="y/tmp_Subtract" type="Subtract" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="7" name="y/tmp_Multiply" type="Multiply" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="8" name="y/tmp_Multiply_1" type="Multiply" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="9" name="y/tmp_Round" type="Round" version="opset5">
	<data mode="half_to_even"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="10" name="y/tmp_Clamp" type="Clamp" version="opset1">
	<data min="-100.0" max="155.0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="11" name="y/tmp_Add" type="Add" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="12" name="y" type="Convert" version="opset1">
	<data destination_type="u8"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" names="y" precision="U8"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="13" name="y/result" type="Result" version="opset1">
	<input><port id="0" precision="U8"><dim>1</dim><dim>4</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="0" from-port="0" to-layer="5" to-port="0"/>
<edge from-layer="5" from-port="1" to-layer="6" to-port="0"/>
<edge from-layer="2" from-port="0" to-layer="6" to-port="1"/>
<edge from-layer="6" from-port="2" to-layer="7" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="7" to-port="1"/>
<edge from-layer="7" from-port="2" to-layer="8" to-port="0"/>
<edge from-layer="4" from-port="0" to-layer="8" to-port="1"/>
<edge from-layer="8" from-port="2" to-layer="9" to-port="0"/>
<edge from-layer="9" from-port="1" to-layer="10" to-port="0"/>
<edge from-layer="10" from-port="1" to-layer="11" to-port="0"/>
<edge from-layer="3" from-port="0" to-layer="11" to-port="1"/>
<edge from-layer="11" from-port="2" to-layer="12" to-port="0"/>
<edge from-layer="12" from-port="1" to-layer="13" to-port="0"/>
</edges>
<rt_info>
<MO_version value="0.1.0"/>
<MO_format_version value="3"/>
<conversion_parameters>
<input_model value="bytes"/>
</conversion_parameters>
<quantization>
<input_0><scale value="0.5"/><zero_point value="-3"/></input_0>
<output_0><scale value="0.25"/><zero_point value="100"/></output_0>
</quantization>
</rt_info>
</net>
