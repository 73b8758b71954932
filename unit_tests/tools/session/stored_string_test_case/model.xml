<?xml version="1.0" encoding="UTF-8"?>
<net name="model" version="11">
<layers>
<layer id="0" name="ids" type="Parameter" version="opset1">
	<data shape="3" element_type="i32"/>
	<output><port id="0" names="ids:0" precision="I32"><dim>3</dim></port></output>
</layer>
<layer id="1" name="words" type="Const" version="opset1">
	<data element_type="string" shape="3" offset="0" size="31"/>
	<output><port id="0" names="words:0" precision="STRING"><dim>3</dim></port></output>
</layer>
<layer id="2" name="y/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="32" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="3" name="y" type="Gather" version="opset1">
	<data batch_dims="0"/>
	<input><port id="0" precision="STRING"><dim>3</dim></port><port id="1" precision="I32"><dim>3</dim></port><port id="2" precision="I64"></port></input>
	<output><port id="3" names="y:0" precision="STRING"><dim>3</dim></port></output>
</layer>
<layer id="4" name="y:0/result" type="Result" version="opset1">
	<input><port id="0" precision="STRING"><dim>3</dim></port></input>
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
<conversion_parameters>
<input_model value="words.pbtxt"/>
</conversion_parameters>
</rt_info>
</net>
