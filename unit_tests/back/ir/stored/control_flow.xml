<?xml version="1.0" encoding="UTF-8"?>
<net name="control_flow" version="11">
<layers>
<layer id="0" name="x" type="Parameter" version="opset1">
	<data shape="2,3" element_type="f32"/>
	<output><port id="0" names="x" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="1" name="weights/tmp_Const" type="Const" version="opset1">
	<data element_type="f32" shape="3" offset="0" size="12"/>
	<output><port id="0" precision="FP32"><dim>3</dim></port></output>
</layer>
<layer id="2" name="doubling/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="16" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="3" name="doubling/tmp_Const_1" type="Const" version="opset1">
	<data element_type="boolean" shape="" offset="24" size="1"/>
	<output><port id="0" precision="BOOL"></port></output>
</layer>
<layer id="4" name="doubling/tmp_Const_2" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="32" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="5" name="sign/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="40" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="6" name="sign/tmp_Const_1" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="56" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="16" name="bias/tmp_Const/tmp_compressed" type="Const" version="opset1">
	<data element_type="f16" shape="3" offset="64" size="6"/>
	<output><port id="0" precision="FP16"><dim>3</dim></port></output>
</layer>
<layer id="7" name="bias/tmp_Const" type="Convert" version="opset1">
	<data destination_type="f32"/>
	<input><port id="0" precision="FP16"><dim>3</dim></port></input>
	<output><port id="1" precision="FP32"><dim>3</dim></port></output>
	<rt_info><attribute name="decompression" version="0"/></rt_info>
</layer>
<layer id="8" name="scaled" type="Multiply" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port><port id="1" precision="FP32"><dim>3</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="9" name="doubling" type="Loop" version="opset5">
	<input><port id="0" precision="I64"></port><port id="1" precision="BOOL"></port><port id="2" precision="I64"></port><port id="3" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
	<output><port id="4" precision="I64"></port><port id="5" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
	<port_map>
<input external_port_id="2" internal_layer_id="0"/>
<input external_port_id="3" internal_layer_id="1"/>
<output external_port_id="4" internal_layer_id="8"/>
<output external_port_id="5" internal_layer_id="9"/>
<output external_port_id="-1" internal_layer_id="7" purpose="execution_condition"/>
</port_map>
<back_edges>
<edge from-layer="8" to-layer="0"/>
<edge from-layer="9" to-layer="1"/>
</back_edges>
<body>
<layers>
<layer id="0" name="doubling" type="Parameter" version="opset1">
	<data shape="" element_type="i64"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="1" name="doubling/tmp_Parameter" type="Parameter" version="opset1">
	<data shape="2,3" element_type="f32"/>
	<output><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="2" name="doubling/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="72" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="3" name="doubling/tmp_Const_1" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="80" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="4" name="doubling/tmp_Add" type="Add" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port><port id="1" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="5" name="doubling/tmp_Add_1" type="Add" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="I64"></port><port id="1" precision="I64"></port></input>
	<output><port id="2" precision="I64"></port></output>
</layer>
<layer id="6" name="doubling/tmp_Less" type="Less" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="I64"></port><port id="1" precision="I64"></port></input>
	<output><port id="2" precision="BOOL"></port></output>
</layer>
<layer id="7" name="doubling/tmp_Result" type="Result" version="opset1">
	<input><port id="0" precision="BOOL"></port></input>
</layer>
<layer id="8" name="doubling/tmp_Result_1" type="Result" version="opset1">
	<input><port id="0" precision="I64"></port></input>
</layer>
<layer id="9" name="doubling/tmp_Result_2" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="1" from-port="0" to-layer="4" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="4" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="5" to-port="0"/>
<edge from-layer="2" from-port="0" to-layer="5" to-port="1"/>
<edge from-layer="5" from-port="2" to-layer="6" to-port="0"/>
<edge from-layer="3" from-port="0" to-layer="6" to-port="1"/>
<edge from-layer="6" from-port="2" to-layer="7" to-port="0"/>
<edge from-layer="5" from-port="2" to-layer="8" to-port="0"/>
<edge from-layer="4" from-port="2" to-layer="9" to-port="0"/>
</edges>
</body>
</layer>
<layer id="10" name="sign/tmp_ReduceSum" type="ReduceSum" version="opset1">
	<data keep_dims="false"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port><port id="1" precision="I64"><dim>2</dim></port></input>
	<output><port id="2" precision="FP32"></port></output>
</layer>
<layer id="11" name="sign/tmp_Less" type="Less" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"></port><port id="1" precision="FP32"></port></input>
	<output><port id="2" precision="BOOL"></port></output>
</layer>
<layer id="12" name="sign" type="If" version="opset8">
	<input><port id="0" precision="BOOL"></port><port id="1" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
	<then_port_map>
<input external_port_id="1" internal_layer_id="0"/>
<output external_port_id="0" internal_layer_id="1"/>
</then_port_map>
<else_port_map>
<input external_port_id="1" internal_layer_id="0"/>
<output external_port_id="0" internal_layer_id="2"/>
</else_port_map>
<then_body>
<layers>
<layer id="0" name="doubling" type="Parameter" version="opset1">
	<data shape="2,3" element_type="f32"/>
	<output><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="1" name="sign/tmp_Result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="0" from-port="0" to-layer="1" to-port="0"/>
</edges>
</then_body>
<else_body>
<layers>
<layer id="0" name="doubling" type="Parameter" version="opset1">
	<data shape="2,3" element_type="f32"/>
	<output><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="1" name="sign" type="Negative" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
	<output><port id="1" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="2" name="sign/tmp_Result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="0" from-port="0" to-layer="1" to-port="0"/>
<edge from-layer="1" from-port="1" to-layer="2" to-port="0"/>
</edges>
</else_body>

</layer>
<layer id="13" name="shifted" type="Add" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port><port id="1" precision="FP32"><dim>3</dim></port></input>
	<output><port id="2" names="y" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="14" name="y/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="16" from-port="0" to-layer="7" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="8" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="8" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="9" to-port="0"/>
<edge from-layer="3" from-port="0" to-layer="9" to-port="1"/>
<edge from-layer="4" from-port="0" to-layer="9" to-port="2"/>
<edge from-layer="8" from-port="2" to-layer="9" to-port="3"/>
<edge from-layer="9" from-port="5" to-layer="10" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="10" to-port="1"/>
<edge from-layer="6" from-port="0" to-layer="11" to-port="0"/>
<edge from-layer="10" from-port="2" to-layer="11" to-port="1"/>
<edge from-layer="11" from-port="2" to-layer="12" to-port="0"/>
<edge from-layer="9" from-port="5" to-layer="12" to-port="1"/>
<edge from-layer="12" from-port="2" to-layer="13" to-port="0"/>
<edge from-layer="7" from-port="1" to-layer="13" to-port="1"/>
<edge from-layer="13" from-port="2" to-layer="14" to-port="0"/>
</edges>
<rt_info>
<MO_version value="0.1.0"/>
</rt_info>
</net>
