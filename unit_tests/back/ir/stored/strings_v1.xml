<?xml version="1.0" encoding="UTF-8"?>
<net name="strings_v1" version="11">
<layers>
<layer id="0" name="ids" type="Parameter" version="opset1">
	<data shape="?" element_type="i32"/>
	<output><port id="0" names="ids" precision="I32"><dim>-1</dim></port></output>
</layer>
<layer id="1" name="/tmp_Const" type="Const" version="opset1">
	<data element_type="string" shape="5" offset="0" size="48"/>
	<output><port id="0" precision="STRING"><dim>5</dim></port></output>
</layer>
<layer id="2" name="/tmp_Const_1" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="48" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="3" name="/tmp_Gather" type="Gather" version="opset1">
	<data batch_dims="0"/>
	<input><port id="0" precision="STRING"><dim>5</dim></port><port id="1" precision="I32"><dim>-1</dim></port><port id="2" precision="I64"></port></input>
	<output><port id="3" names="labels" precision="STRING"><dim>-1</dim></port></output>
</layer>
<layer id="4" name="labels/result" type="Result" version="opset1">
	<input><port id="0" precision="STRING"><dim>-1</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="1" from-port="0" to-layer="3" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="3" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="3" to-port="2"/>
<edge from-layer="3" from-port="3" to-layer="4" to-port="0"/>
</edges>
<rt_info>
<MO_version value="0.1.0"/>
</rt_info>
</net>
