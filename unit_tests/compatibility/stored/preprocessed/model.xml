<?xml version="1.0" encoding="UTF-8"?>
<net name="model" version="11">
<layers>
<layer id="0" name="image" type="Parameter" version="opset1">
	<data shape="1..4,3,4,4" element_type="u8"/>
	<output><port id="0" names="image:0,image" precision="U8"><dim>-1</dim><dim>3</dim><dim>4</dim><dim>4</dim><rt_info><attribute name="layout" version="0" layout="[N,C,H,W]"/></rt_info></port></output>
</layer>
<layer id="1" name="image/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="3" offset="0" size="24"/>
	<output><port id="0" precision="I64"><dim>3</dim></port></output>
</layer>
<layer id="2" name="image/tmp_Const_1" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="24" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="14" name="image/tmp_Const_2/tmp_compressed" type="Const" version="opset1">
	<data element_type="f16" shape="1,3,1,1" offset="32" size="6"/>
	<output><port id="0" precision="FP16"><dim>1</dim><dim>3</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="3" name="image/tmp_Const_2" type="Convert" version="opset1">
	<data destination_type="f32"/>
	<input><port id="0" precision="FP16"><dim>1</dim><dim>3</dim><dim>1</dim><dim>1</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>3</dim><dim>1</dim><dim>1</dim></port></output>
	<rt_info><attribute name="decompression" version="0"/></rt_info>
</layer>
<layer id="4" name="y/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="4" offset="40" size="32"/>
	<output><port id="0" precision="I64"><dim>4</dim></port></output>
</layer>
<layer id="15" name="conv/tmp_Const/tmp_compressed" type="Const" version="opset1">
	<data element_type="f16" shape="40,3,3,3" offset="128" size="2160"/>
	<output><port id="0" precision="FP16"><dim>40</dim><dim>3</dim><dim>3</dim><dim>3</dim></port></output>
</layer>
<layer id="5" name="conv/tmp_Const" type="Convert" version="opset1">
	<data destination_type="f32"/>
	<input><port id="0" precision="FP16"><dim>40</dim><dim>3</dim><dim>3</dim><dim>3</dim></port></input>
	<output><port id="1" precision="FP32"><dim>40</dim><dim>3</dim><dim>3</dim><dim>3</dim></port></output>
	<rt_info><attribute name="decompression" version="0"/></rt_info>
</layer>
<layer id="6" name="image/tmp_Gather" type="Gather" version="opset1">
	<data batch_dims="0"/>
	<input><port id="0" precision="U8"><dim>-1</dim><dim>3</dim><dim>4</dim><dim>4</dim></port><port id="1" precision="I64"><dim>3</dim></port><port id="2" precision="I64"></port></input>
	<output><port id="3" precision="U8"><dim>-1</dim><dim>3</dim><dim>4</dim><dim>4</dim></port></output>
</layer>
<layer id="7" name="image/tmp_Convert" type="Convert" version="opset1">
	<data destination_type="f32"/>
	<input><port id="0" precision="U8"><dim>-1</dim><dim>3</dim><dim>4</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>-1</dim><dim>3</dim><dim>4</dim><dim>4</dim></port></output>
</layer>
<layer id="8" name="image/tmp_Subtract" type="Subtract" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>-1</dim><dim>3</dim><dim>4</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>3</dim><dim>1</dim><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>-1</dim><dim>3</dim><dim>4</dim><dim>4</dim></port></output>
</layer>
<layer id="9" name="conv" type="Convolution" version="opset1">
	<data strides="1,1" pads_begin="0,0" pads_end="0,0" dilations="1,1" auto_pad="valid"/>
	<input><port id="0" precision="FP32"><dim>-1</dim><dim>3</dim><dim>4</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>40</dim><dim>3</dim><dim>3</dim><dim>3</dim></port></input>
	<output><port id="2" precision="FP32"><dim>-1</dim><dim>40</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="10" name="y/tmp_ReLU" type="ReLU" version="opset1">
	<input><port id="0" precision="FP32"><dim>-1</dim><dim>40</dim><dim>2</dim><dim>2</dim></port></input>
	<output><port id="1" precision="FP32"><dim>-1</dim><dim>40</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="11" name="y" type="Transpose" version="opset1">
	<input><port id="0" precision="FP32"><dim>-1</dim><dim>40</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>4</dim></port></input>
	<output><port id="2" names="features" precision="FP32"><dim>-1</dim><dim>2</dim><dim>2</dim><dim>40</dim></port></output>
</layer>
<layer id="12" name="features/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>-1</dim><dim>2</dim><dim>2</dim><dim>40</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="14" from-port="0" to-layer="3" to-port="0"/>
<edge from-layer="15" from-port="0" to-layer="5" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="6" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="6" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="6" to-port="2"/>
<edge from-layer="6" from-port="3" to-layer="7" to-port="0"/>
<edge from-layer="7" from-port="1" to-layer="8" to-port="0"/>
<edge from-layer="3" from-port="1" to-layer="8" to-port="1"/>
<edge from-layer="8" from-port="2" to-layer="9" to-port="0"/>
<edge from-layer="5" from-port="1" to-layer="9" to-port="1"/>
<edge from-layer="9" from-port="2" to-layer="10" to-port="0"/>
<edge from-layer="10" from-port="1" to-layer="11" to-port="0"/>
<edge from-layer="4" from-port="0" to-layer="11" to-port="1"/>
<edge from-layer="11" from-port="2" to-layer="12" to-port="0"/>
</edges>
<rt_info>
<MO_version value="0.1.0"/>
<conversion_parameters>
<input_model value="model.pb"/>
<input value="image[1..4,4,4,3]{u8}"/>
<layout value="image(nhwc-&gt;nchw)"/>
<reverse_input_channels value="True"/>
<mean_values value="[[[120.0,110.0,100.0]]]"/>
<scale value="64.0"/>
<output_names value="[[features]]"/>
</conversion_parameters>
</rt_info>
</net>
