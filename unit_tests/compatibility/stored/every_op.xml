<?xml version="1.0" encoding="UTF-8"?>
<net name="every_op" version="11">
<layers>
<layer id="0" name="x" type="Parameter" version="opset1">
	<data shape="1,4" element_type="f32"/>
	<output><port id="0" names="x" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="1" name="image" type="Parameter" version="opset1">
	<data shape="1,4,2,2" element_type="f32"/>
	<output><port id="0" names="image" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="2" name="n" type="Parameter" version="opset1">
	<data shape="2" element_type="i32"/>
	<output><port id="0" names="n" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="3" name="flags" type="Parameter" version="opset1">
	<data shape="2" element_type="boolean"/>
	<output><port id="0" names="flags" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="4" name="text" type="Parameter" version="opset1">
	<data shape="2" element_type="string"/>
	<output><port id="0" names="text" precision="STRING"><dim>2</dim></port></output>
</layer>
<layer id="5" name="Sigmoid/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="1" offset="0" size="8"/>
	<output><port id="0" precision="I64"><dim>1</dim></port></output>
</layer>
<layer id="6" name="Gelu/tmp_Const" type="Const" version="opset1">
	<data element_type="i32" shape="2" offset="8" size="8"/>
	<output><port id="0" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="7" name="BitwiseAnd/tmp_Const" type="Const" version="opset1">
	<data element_type="i32" shape="2" offset="8" size="8"/>
	<output><port id="0" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="8" name="BitwiseOr/tmp_Const" type="Const" version="opset1">
	<data element_type="i32" shape="2" offset="8" size="8"/>
	<output><port id="0" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="9" name="BitwiseXor/tmp_Const" type="Const" version="opset1">
	<data element_type="i32" shape="2" offset="8" size="8"/>
	<output><port id="0" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="10" name="Minimum/tmp_Const" type="Const" version="opset1">
	<data element_type="boolean" shape="2" offset="16" size="2"/>
	<output><port id="0" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="11" name="LogicalAnd/tmp_Const" type="Const" version="opset1">
	<data element_type="boolean" shape="2" offset="16" size="2"/>
	<output><port id="0" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="12" name="LogicalOr/tmp_Const" type="Const" version="opset1">
	<data element_type="boolean" shape="2" offset="16" size="2"/>
	<output><port id="0" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="13" name="GreaterEqual/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="1" offset="24" size="8"/>
	<output><port id="0" precision="I64"><dim>1</dim></port></output>
</layer>
<layer id="14" name="Atanh/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="32" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="15" name="Reshape/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="48" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="16" name="Reshape/tmp_Const_1" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="48" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="17" name="Reshape/tmp_Const_2" type="Const" version="opset1">
	<data element_type="f32" shape="1" offset="56" size="4"/>
	<output><port id="0" precision="FP32"><dim>1</dim></port></output>
</layer>
<layer id="18" name="Reshape/tmp_Const_3" type="Const" version="opset1">
	<data element_type="i64" shape="4" offset="64" size="32"/>
	<output><port id="0" precision="I64"><dim>4</dim></port></output>
</layer>
<layer id="19" name="Reshape/tmp_Const_4" type="Const" version="opset1">
	<data element_type="i64" shape="4" offset="96" size="32"/>
	<output><port id="0" precision="I64"><dim>4</dim></port></output>
</layer>
<layer id="20" name="Reshape/tmp_Const_5" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="128" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="21" name="Reshape/tmp_Const_6" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="144" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="22" name="Reshape/tmp_Const_7" type="Const" version="opset1">
	<data element_type="f32" shape="2,4,1,1" offset="160" size="32"/>
	<output><port id="0" precision="FP32"><dim>2</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="23" name="Reshape/tmp_Const_8" type="Const" version="opset1">
	<data element_type="f32" shape="2,1,2,1,1" offset="192" size="16"/>
	<output><port id="0" precision="FP32"><dim>2</dim><dim>1</dim><dim>2</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="24" name="Reshape/tmp_Const_9" type="Const" version="opset1">
	<data element_type="f32" shape="4,2,1,1" offset="208" size="32"/>
	<output><port id="0" precision="FP32"><dim>4</dim><dim>2</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="25" name="Reshape/tmp_Const_10" type="Const" version="opset1">
	<data element_type="f32" shape="2,2,1,1,1" offset="240" size="16"/>
	<output><port id="0" precision="FP32"><dim>2</dim><dim>2</dim><dim>1</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="26" name="Reshape/tmp_Const_11" type="Const" version="opset1">
	<data element_type="i32" shape="1" offset="256" size="4"/>
	<output><port id="0" precision="I32"><dim>1</dim></port></output>
</layer>
<layer id="27" name="Reshape/tmp_Const_12" type="Const" version="opset1">
	<data element_type="i32" shape="1,1" offset="264" size="4"/>
	<output><port id="0" precision="I32"><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="28" name="Reshape/tmp_Const_13" type="Const" version="opset1">
	<data element_type="f32" shape="1,1,1" offset="272" size="4"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="29" name="Reshape/tmp_Const_14" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="280" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="30" name="Reshape/tmp_Const_15" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="288" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="31" name="Reshape/tmp_Const_16" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="296" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="32" name="Reshape/tmp_Const_17" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="304" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="33" name="Reshape/tmp_Const_18" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="304" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="34" name="Reshape/tmp_Const_19" type="Const" version="opset1">
	<data element_type="i64" shape="1" offset="312" size="8"/>
	<output><port id="0" precision="I64"><dim>1</dim></port></output>
</layer>
<layer id="35" name="Reshape/tmp_Const_20" type="Const" version="opset1">
	<data element_type="i64" shape="1" offset="320" size="8"/>
	<output><port id="0" precision="I64"><dim>1</dim></port></output>
</layer>
<layer id="36" name="Reshape/tmp_Const_21" type="Const" version="opset1">
	<data element_type="i64" shape="2,1" offset="328" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim><dim>1</dim></port></output>
</layer>
<layer id="37" name="Reshape/tmp_Const_22" type="Const" version="opset1">
	<data element_type="i64" shape="1,1" offset="344" size="8"/>
	<output><port id="0" precision="I64"><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="38" name="Reshape/tmp_Const_23" type="Const" version="opset1">
	<data element_type="f32" shape="1,2" offset="352" size="8"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="39" name="Reshape/tmp_Const_24" type="Const" version="opset1">
	<data element_type="f32" shape="2,2" offset="360" size="16"/>
	<output><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="40" name="Reshape/tmp_Const_25" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="376" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="41" name="Reshape/tmp_Const_26" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="384" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="42" name="Reshape/tmp_Const_27" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="304" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="43" name="Reshape/tmp_Const_28" type="Const" version="opset1">
	<data element_type="f32" shape="4,2" offset="392" size="32"/>
	<output><port id="0" precision="FP32"><dim>4</dim><dim>2</dim></port></output>
</layer>
<layer id="44" name="Reshape/tmp_Const_29" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="280" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="45" name="Reshape/tmp_Const_30" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="424" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="46" name="Reshape/tmp_Const_31" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="280" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="47" name="Reshape/tmp_Const_32" type="Const" version="opset1">
	<data element_type="i64" shape="1" offset="440" size="8"/>
	<output><port id="0" precision="I64"><dim>1</dim></port></output>
</layer>
<layer id="48" name="Reshape/tmp_Const_33" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="280" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="49" name="Reshape/tmp_Const_34" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="280" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="50" name="Reshape/tmp_Const_35" type="Const" version="opset1">
	<data element_type="i64" shape="1" offset="448" size="8"/>
	<output><port id="0" precision="I64"><dim>1</dim></port></output>
</layer>
<layer id="51" name="Reshape/tmp_Const_36" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="280" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="52" name="Reshape/tmp_Const_37" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="456" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="53" name="Reshape/tmp_Const_38" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="472" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="54" name="Reshape/tmp_Const_39" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="480" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="55" name="Reshape/tmp_Const_40" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="304" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="56" name="Reshape/tmp_Const_41" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="384" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="57" name="Reshape/tmp_Const_42" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="304" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="58" name="Reshape/tmp_Const_43" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="384" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="59" name="Reshape/tmp_Const_44" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="304" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="60" name="Reshape/tmp_Const_45" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="384" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="61" name="Reshape/tmp_Const_46" type="Const" version="opset1">
	<data element_type="f32" shape="1,1,2" offset="496" size="8"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="62" name="Reshape/tmp_Const_47" type="Const" version="opset1">
	<data element_type="f32" shape="1,1,2" offset="504" size="8"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="63" name="Reshape/tmp_Const_48" type="Const" version="opset1">
	<data element_type="f32" shape="1,8,4" offset="512" size="128"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>8</dim><dim>4</dim></port></output>
</layer>
<layer id="64" name="Reshape/tmp_Const_49" type="Const" version="opset1">
	<data element_type="f32" shape="1,8,2" offset="640" size="64"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>8</dim><dim>2</dim></port></output>
</layer>
<layer id="65" name="Reshape/tmp_Const_50" type="Const" version="opset1">
	<data element_type="f32" shape="1,8" offset="704" size="32"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>8</dim></port></output>
</layer>
<layer id="66" name="Reshape/tmp_Const_51" type="Const" version="opset1">
	<data element_type="f32" shape="1,1,2" offset="736" size="8"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="67" name="Reshape/tmp_Const_52" type="Const" version="opset1">
	<data element_type="f32" shape="1,6,4" offset="744" size="96"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>6</dim><dim>4</dim></port></output>
</layer>
<layer id="68" name="Reshape/tmp_Const_53" type="Const" version="opset1">
	<data element_type="f32" shape="1,6,2" offset="840" size="48"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>6</dim><dim>2</dim></port></output>
</layer>
<layer id="69" name="Reshape/tmp_Const_54" type="Const" version="opset1">
	<data element_type="f32" shape="1,6" offset="888" size="24"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>6</dim></port></output>
</layer>
<layer id="70" name="Reshape/tmp_Const_55" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="280" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="71" name="Reshape/tmp_Const_56" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="912" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="72" name="Reshape/tmp_Const_57" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="928" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="73" name="Reshape/tmp_Const_58" type="Const" version="opset1">
	<data element_type="f32" shape="1,2" offset="944" size="8"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="74" name="Reshape/tmp_Const_59" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="48" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="75" name="Reshape/tmp_Const_60" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="952" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="76" name="Reshape/tmp_Const_61" type="Const" version="opset1">
	<data element_type="i64" shape="2" offset="968" size="16"/>
	<output><port id="0" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="77" name="Reshape/tmp_Const_62" type="Const" version="opset1">
	<data element_type="i64" shape="3" offset="984" size="24"/>
	<output><port id="0" precision="I64"><dim>3</dim></port></output>
</layer>
<layer id="78" name="Reshape/tmp_Const_63" type="Const" version="opset1">
	<data element_type="i32" shape="" offset="1008" size="4"/>
	<output><port id="0" precision="I32"></port></output>
</layer>
<layer id="79" name="Reshape/tmp_Const_64" type="Const" version="opset1">
	<data element_type="i32" shape="" offset="1016" size="4"/>
	<output><port id="0" precision="I32"></port></output>
</layer>
<layer id="80" name="Reshape/tmp_Const_65" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="1024" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="81" name="Reshape/tmp_Const_66" type="Const" version="opset1">
	<data element_type="f32" shape="2" offset="1032" size="8"/>
	<output><port id="0" precision="FP32"><dim>2</dim></port></output>
</layer>
<layer id="82" name="If/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="48" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="83" name="If/tmp_Const_1" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="48" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="84" name="Loop/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="1040" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="85" name="Loop/tmp_Const_1" type="Const" version="opset1">
	<data element_type="boolean" shape="" offset="1048" size="1"/>
	<output><port id="0" precision="BOOL"></port></output>
</layer>
<layer id="86" name="Loop/tmp_Const_2" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="48" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="87" name="state/tmp_Const" type="Const" version="opset1">
	<data element_type="f32" shape="1,4" offset="1056" size="16"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="88" name="Sigmoid" type="Sigmoid" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="89" name="Softmax" type="SoftMax" version="opset1">
	<data axis="1"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="90" name="LogSoftmax" type="LogSoftmax" version="opset5">
	<data axis="1"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="91" name="ShapeOf/tmp_ShapeOf" type="ShapeOf" version="opset1">
	<data output_type="i64"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" names="y27" precision="I64"><dim>2</dim></port></output>
</layer>
<layer id="92" name="ShapeOf" type="ShapeOf" version="opset3">
	<data output_type="i32"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="93" name="DepthToSpace" type="DepthToSpace" version="opset1">
	<data block_size="2" mode="blocks_first"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></input>
	<output><port id="1" names="y10" precision="FP32"><dim>1</dim><dim>1</dim><dim>4</dim><dim>4</dim></port></output>
</layer>
<layer id="94" name="SpaceToDepth" type="SpaceToDepth" version="opset1">
	<data block_size="2" mode="blocks_first"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>16</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="95" name="ExtractImagePatches" type="ExtractImagePatches" version="opset3">
	<data sizes="2,2" strides="1,1" rates="1,1" auto_pad="valid"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>16</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="96" name="MaxPool" type="MaxPool" version="opset1">
	<data kernel="2,2" strides="1,1" pads_begin="0,0" pads_end="0,0" auto_pad="explicit" rounding_type="floor"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="97" name="MaxPoolWithIndices" type="MaxPool" version="opset8">
	<data kernel="2,2" strides="1,1" pads_begin="0,0" pads_end="0,0" auto_pad="explicit" rounding_type="floor" axis="0" index_element_type="i64" dilations="1,1"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim><dim>1</dim><dim>1</dim></port><port id="2" precision="I64"><dim>1</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="98" name="AvgPool" type="AvgPool" version="opset1">
	<data kernel="2,2" strides="1,1" pads_begin="0,0" pads_end="0,0" auto_pad="explicit" rounding_type="floor" exclude-pad="true"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="99" name="Convert" type="Convert" version="opset1">
	<data destination_type="f32"/>
	<input><port id="0" precision="I32"><dim>2</dim></port></input>
	<output><port id="1" precision="FP32"><dim>2</dim></port></output>
</layer>
<layer id="100" name="NonZero" type="NonZero" version="opset3">
	<data output_type="i64"/>
	<input><port id="0" precision="I32"><dim>2</dim></port></input>
	<output><port id="1" names="y16" precision="I64"><dim>1</dim><dim>-1</dim></port></output>
</layer>
<layer id="101" name="Unique" type="Unique" version="opset10">
	<data sorted="false" index_element_type="i64" count_element_type="i64"/>
	<input><port id="0" precision="I32"><dim>2</dim></port></input>
	<output><port id="1" names="y32" precision="I32"><dim>-1</dim></port><port id="2" precision="I64"><dim>-1</dim></port><port id="3" precision="I64"><dim>2</dim></port><port id="4" precision="I64"><dim>-1</dim></port></output>
</layer>
<layer id="102" name="LogicalNot" type="LogicalNot" version="opset1">
	<input><port id="0" precision="BOOL"><dim>2</dim></port></input>
	<output><port id="1" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="103" name="StringTensorUnpack" type="StringTensorUnpack" version="opset15">
	<input><port id="0" precision="STRING"><dim>2</dim></port></input>
	<output><port id="1" precision="I32"><dim>2</dim></port><port id="2" precision="I32"><dim>2</dim></port><port id="3" precision="U8"><dim>-1</dim></port></output>
</layer>
<layer id="104" name="Unsqueeze" type="Unsqueeze" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" names="y1" precision="FP32"><dim>1</dim><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="105" name="Squeeze" type="Squeeze" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" names="y2" precision="FP32"><dim>4</dim></port></output>
</layer>
<layer id="106" name="ReduceLogicalAnd" type="ReduceLogicalAnd" version="opset1">
	<data keep_dims="false"/>
	<input><port id="0" precision="BOOL"><dim>2</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="BOOL"></port></output>
</layer>
<layer id="107" name="ReduceLogicalOr" type="ReduceLogicalOr" version="opset1">
	<data keep_dims="false"/>
	<input><port id="0" precision="BOOL"><dim>2</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="BOOL"></port></output>
</layer>
<layer id="108" name="BitwiseAnd" type="BitwiseAnd" version="opset13">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="I32"><dim>2</dim></port><port id="1" precision="I32"><dim>2</dim></port></input>
	<output><port id="2" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="109" name="BitwiseOr" type="BitwiseOr" version="opset13">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="I32"><dim>2</dim></port><port id="1" precision="I32"><dim>2</dim></port></input>
	<output><port id="2" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="110" name="BitwiseXor" type="BitwiseXor" version="opset13">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="I32"><dim>2</dim></port><port id="1" precision="I32"><dim>2</dim></port></input>
	<output><port id="2" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="111" name="BitwiseRightShift" type="BitwiseRightShift" version="opset15">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="I32"><dim>2</dim></port><port id="1" precision="I32"><dim>2</dim></port></input>
	<output><port id="2" precision="I32"><dim>2</dim></port></output>
</layer>
<layer id="112" name="LogicalAnd" type="LogicalAnd" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="BOOL"><dim>2</dim></port><port id="1" precision="BOOL"><dim>2</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="113" name="LogicalOr" type="LogicalOr" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="BOOL"><dim>2</dim></port><port id="1" precision="BOOL"><dim>2</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="114" name="LogicalXor" type="LogicalXor" version="opset2">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="BOOL"><dim>2</dim></port><port id="1" precision="BOOL"><dim>2</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="115" name="ReduceSum" type="ReduceSum" version="opset1">
	<data keep_dims="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim></port></output>
</layer>
<layer id="116" name="ReduceProd" type="ReduceProd" version="opset1">
	<data keep_dims="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim></port></output>
</layer>
<layer id="117" name="ReduceMean" type="ReduceMean" version="opset1">
	<data keep_dims="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim></port></output>
</layer>
<layer id="118" name="ReduceMax" type="ReduceMax" version="opset1">
	<data keep_dims="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim></port></output>
</layer>
<layer id="119" name="ReduceMin" type="ReduceMin" version="opset1">
	<data keep_dims="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim></port></output>
</layer>
<layer id="120" name="Roll" type="Roll" version="opset7">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port><port id="2" precision="I64"><dim>1</dim></port></input>
	<output><port id="3" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="121" name="LRN" type="LRN" version="opset1">
	<data alpha="0.1" beta="0.75" bias="1.0" size="3"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" names="y23" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="122" name="MVN" type="MVN" version="opset6">
	<data eps="0.001" normalize_variance="true" eps_mode="inside_sqrt"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="123" name="Reshape/tmp_Reshape" type="Reshape" version="opset1">
	<data special_zero="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>2</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="124" name="Reshape" type="Gather" version="opset1">
	<data batch_dims="0"/>
	<input><port id="0" precision="I32"><dim>2</dim></port><port id="1" precision="I64"></port><port id="2" precision="I64"></port></input>
	<output><port id="3" precision="I32"></port></output>
</layer>
<layer id="125" name="PRelu" type="PReLU" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="126" name="SpaceToBatch" type="SpaceToBatch" version="opset2">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>4</dim></port><port id="2" precision="I64"><dim>4</dim></port><port id="3" precision="I64"><dim>4</dim></port></input>
	<output><port id="4" names="y9" precision="FP32"><dim>4</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="127" name="Convolution" type="Convolution" version="opset1">
	<data strides="1,1" pads_begin="0,0" pads_end="0,0" dilations="1,1" auto_pad="explicit"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="FP32"><dim>2</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>2</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="128" name="GroupConvolution" type="GroupConvolution" version="opset1">
	<data strides="1,1" pads_begin="0,0" pads_end="0,0" dilations="1,1" auto_pad="explicit"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="FP32"><dim>2</dim><dim>1</dim><dim>2</dim><dim>1</dim><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>2</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="129" name="ConvolutionBackpropData" type="ConvolutionBackpropData" version="opset1">
	<data strides="1,1" pads_begin="0,0" pads_end="0,0" dilations="1,1" auto_pad="explicit"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="FP32"><dim>4</dim><dim>2</dim><dim>1</dim><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>2</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="130" name="GroupConvolutionBackpropData" type="GroupConvolutionBackpropData" version="opset1">
	<data strides="1,1" pads_begin="0,0" pads_end="0,0" dilations="1,1" auto_pad="explicit"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="FP32"><dim>2</dim><dim>2</dim><dim>1</dim><dim>1</dim><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>2</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="131" name="RDFT" type="RDFT" version="opset9">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port><port id="2" precision="I64"><dim>1</dim></port></input>
	<output><port id="3" names="y15" precision="FP32"><dim>1</dim><dim>3</dim><dim>2</dim></port></output>
</layer>
<layer id="132" name="OneHot" type="OneHot" version="opset1">
	<data axis="1"/>
	<input><port id="0" precision="I32"><dim>2</dim></port><port id="1" precision="I64"></port><port id="2" precision="FP32"></port><port id="3" precision="FP32"></port></input>
	<output><port id="4" names="y17" precision="FP32"><dim>2</dim><dim>3</dim></port></output>
</layer>
<layer id="133" name="MatMul" type="MatMul" version="opset1">
	<data transpose_a="false" transpose_b="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>4</dim><dim>2</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="134" name="VariadicSplit" type="VariadicSplit" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"></port><port id="2" precision="I64"><dim>2</dim></port></input>
	<output><port id="3" precision="FP32"><dim>1</dim><dim>1</dim></port><port id="4" precision="FP32"><dim>1</dim><dim>3</dim></port></output>
</layer>
<layer id="135" name="Split" type="Split" version="opset1">
	<data num_splits="2"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>2</dim></port><port id="3" precision="FP32"><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="136" name="Slice" type="Slice" version="opset8">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port><port id="2" precision="I64"><dim>1</dim></port><port id="3" precision="I64"><dim>1</dim></port><port id="4" precision="I64"><dim>1</dim></port></input>
	<output><port id="5" precision="FP32"><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="137" name="Gather/tmp_Gather" type="Gather" version="opset1">
	<data batch_dims="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port><port id="2" precision="I64"></port></input>
	<output><port id="3" precision="FP32"><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="138" name="WrappingGather" type="Gather" version="opset8">
	<data batch_dims="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>1</dim></port><port id="2" precision="I64"></port></input>
	<output><port id="3" precision="FP32"><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="139" name="Pad" type="Pad" version="opset1">
	<data pad_mode="constant"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>2</dim></port><port id="2" precision="I64"><dim>2</dim></port><port id="3" precision="FP32"></port></input>
	<output><port id="4" names="y22" precision="FP32"><dim>1</dim><dim>5</dim></port></output>
</layer>
<layer id="140" name="Tile" type="Tile" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>2</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>4</dim></port></output>
</layer>
<layer id="141" name="Broadcast/tmp_Broadcast" type="Broadcast" version="opset3">
	<data mode="bidirectional"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>2</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>4</dim></port></output>
</layer>
<layer id="142" name="FakeQuantize" type="FakeQuantize" version="opset1">
	<data levels="256" auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"></port><port id="2" precision="FP32"></port><port id="3" precision="FP32"></port><port id="4" precision="FP32"></port></input>
	<output><port id="5" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="143" name="RandomUniform" type="RandomUniform" version="opset8">
	<data output_type="f32" global_seed="1" op_seed="2"/>
	<input><port id="0" precision="I64"><dim>1</dim></port><port id="1" precision="FP32"></port><port id="2" precision="FP32"></port></input>
	<output><port id="3" precision="FP32"><dim>2</dim></port></output>
</layer>
<layer id="144" name="CumSum" type="CumSum" version="opset3">
	<data exclusive="false" reverse="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="145" name="Interpolate" type="Interpolate" version="opset11">
	<data mode="nearest" coordinate_transformation_mode="half_pixel" nearest_mode="round_prefer_floor" shape_calculation_mode="sizes" antialias="false" pads_begin="0" pads_end="0" cube_coeff="-0.75"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>2</dim></port><port id="2" precision="I64"><dim>2</dim></port></input>
	<output><port id="3" names="y26" precision="FP32"><dim>1</dim><dim>4</dim><dim>3</dim><dim>3</dim></port></output>
</layer>
<layer id="146" name="Transpose" type="Transpose" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>2</dim></port></input>
	<output><port id="2" names="y28" precision="FP32"><dim>4</dim><dim>1</dim></port></output>
</layer>
<layer id="147" name="Broadcast" type="Broadcast" version="opset1">
	<data mode="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>2</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>4</dim></port></output>
</layer>
<layer id="148" name="MappedBroadcast" type="Broadcast" version="opset1">
	<data mode="explicit"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"><dim>3</dim></port><port id="2" precision="I64"><dim>2</dim></port></input>
	<output><port id="3" names="y29" precision="FP32"><dim>2</dim><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="149" name="TopK" type="TopK" version="opset11">
	<data axis="1" mode="max" sort="value" index_element_type="i32" stable="true"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="I64"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>2</dim></port><port id="3" precision="I32"><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="150" name="Bucketize" type="Bucketize" version="opset3">
	<data output_type="i64" with_right_bound="true"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>2</dim></port></input>
	<output><port id="2" names="y31" precision="I64"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="151" name="If/tmp_Gather" type="Gather" version="opset1">
	<data batch_dims="0"/>
	<input><port id="0" precision="BOOL"><dim>2</dim></port><port id="1" precision="I64"></port><port id="2" precision="I64"></port></input>
	<output><port id="3" precision="BOOL"></port></output>
</layer>
<layer id="152" name="Loop" type="Loop" version="opset5">
	<input><port id="0" precision="I64"></port><port id="1" precision="BOOL"></port><port id="2" precision="I64"></port><port id="3" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="4" precision="I64"></port><port id="5" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
	<port_map>
<input external_port_id="2" internal_layer_id="0"/>
<input external_port_id="3" internal_layer_id="1"/>
<output external_port_id="4" internal_layer_id="9"/>
<output external_port_id="5" internal_layer_id="10"/>
<output external_port_id="-1" internal_layer_id="8" purpose="execution_condition"/>
</port_map>
<back_edges>
<edge from-layer="9" to-layer="0"/>
<edge from-layer="10" to-layer="1"/>
</back_edges>
<body>
<layers>
<layer id="0" name="Loop" type="Parameter" version="opset1">
	<data shape="" element_type="i64"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="1" name="Loop/tmp_Parameter" type="Parameter" version="opset1">
	<data shape="1,4" element_type="f32"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="2" name="Loop/tmp_Const" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="280" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="3" name="Loop/tmp_Const_1" type="Const" version="opset1">
	<data element_type="i64" shape="" offset="1024" size="8"/>
	<output><port id="0" precision="I64"></port></output>
</layer>
<layer id="4" name="Loop/tmp_Const_2" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="1072" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="5" name="Loop/tmp_Add" type="Add" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="I64"></port><port id="1" precision="I64"></port></input>
	<output><port id="2" precision="I64"></port></output>
</layer>
<layer id="6" name="Loop/tmp_Multiply" type="Multiply" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="7" name="Loop/tmp_Less" type="Less" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="I64"></port><port id="1" precision="I64"></port></input>
	<output><port id="2" precision="BOOL"></port></output>
</layer>
<layer id="8" name="Loop/tmp_Result" type="Result" version="opset1">
	<input><port id="0" precision="BOOL"></port></input>
</layer>
<layer id="9" name="Loop/tmp_Result_1" type="Result" version="opset1">
	<input><port id="0" precision="I64"></port></input>
</layer>
<layer id="10" name="Loop/tmp_Result_2" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="0" from-port="0" to-layer="5" to-port="0"/>
<edge from-layer="2" from-port="0" to-layer="5" to-port="1"/>
<edge from-layer="1" from-port="0" to-layer="6" to-port="0"/>
<edge from-layer="4" from-port="0" to-layer="6" to-port="1"/>
<edge from-layer="5" from-port="2" to-layer="7" to-port="0"/>
<edge from-layer="3" from-port="0" to-layer="7" to-port="1"/>
<edge from-layer="7" from-port="2" to-layer="8" to-port="0"/>
<edge from-layer="5" from-port="2" to-layer="9" to-port="0"/>
<edge from-layer="6" from-port="2" to-layer="10" to-port="0"/>
</edges>
</body>
</layer>
<layer id="153" name="state/tmp_ReadValue" type="ReadValue" version="opset6">
	<data variable_id="total" variable_type="f32" variable_shape="1,4"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="154" name="Exp" type="Exp" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="155" name="Relu" type="ReLU" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="156" name="Tanh" type="Tanh" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="157" name="Clamp" type="Clamp" version="opset1">
	<data min="0.2" max="0.6"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="158" name="Elu" type="Elu" version="opset1">
	<data alpha="0.5"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="159" name="SoftPlus" type="SoftPlus" version="opset4">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="160" name="Swish" type="Swish" version="opset4">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="161" name="HSigmoid" type="HSigmoid" version="opset5">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="162" name="HSwish" type="HSwish" version="opset4">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="163" name="Gelu" type="Gelu" version="opset7">
	<data approximation_mode="ERF"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="164" name="Abs" type="Abs" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="165" name="Negative" type="Negative" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="166" name="Sign" type="Sign" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="167" name="Log" type="Log" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="168" name="Sqrt" type="Sqrt" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="169" name="Erf" type="Erf" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="170" name="Floor" type="Floor" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="171" name="Ceiling" type="Ceiling" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="172" name="Round" type="Round" version="opset5">
	<data mode="half_to_even"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="173" name="IsNaN" type="IsNaN" version="opset10">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="174" name="IsInf" type="IsInf" version="opset10">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="175" name="IsFinite" type="IsFinite" version="opset10">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="176" name="Add" type="Add" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="177" name="Subtract" type="Subtract" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="178" name="Multiply" type="Multiply" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="179" name="Divide" type="Divide" version="opset1">
	<data auto_broadcast="numpy" m_pythondiv="true"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="180" name="FloorMod" type="FloorMod" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="181" name="Mod" type="Mod" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="182" name="Power" type="Power" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="183" name="SquaredDifference" type="SquaredDifference" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="184" name="Maximum" type="Maximum" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="185" name="Minimum" type="Minimum" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="186" name="Equal" type="Equal" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="187" name="NotEqual" type="NotEqual" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="188" name="Less" type="Less" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="189" name="LessEqual" type="LessEqual" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="190" name="Greater" type="Greater" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="191" name="GreaterEqual" type="GreaterEqual" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="192" name="Sin" type="Sin" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="193" name="Cos" type="Cos" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="194" name="Tan" type="Tan" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="195" name="Asin" type="Asin" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="196" name="Acos" type="Acos" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="197" name="Atan" type="Atan" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="198" name="Sinh" type="Sinh" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="199" name="Cosh" type="Cosh" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="200" name="Asinh" type="Asinh" version="opset4">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="201" name="Atanh" type="Atanh" version="opset4">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="202" name="Concat" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>4</dim></port></output>
</layer>
<layer id="203" name="y/tmp_Concat" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>16</dim><dim>1</dim><dim>1</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>16</dim><dim>1</dim><dim>1</dim></port></input>
	<output><port id="2" names="y11" precision="FP32"><dim>2</dim><dim>16</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="204" name="y/tmp_Concat_1" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>1</dim><dim>1</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim><dim>1</dim><dim>1</dim></port><port id="2" precision="FP32"><dim>1</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></input>
	<output><port id="3" names="y24" precision="FP32"><dim>3</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></output>
</layer>
<layer id="205" name="CTCLoss" type="CTCLoss" version="opset4">
	<data preprocess_collapse_repeated="false" ctc_merge_repeated="true" unique="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>4</dim></port><port id="1" precision="I32"><dim>1</dim></port><port id="2" precision="I32"><dim>1</dim><dim>1</dim></port><port id="3" precision="I32"><dim>1</dim></port></input>
	<output><port id="4" precision="FP32"><dim>1</dim></port></output>
</layer>
<layer id="206" name="NonMaxSuppression" type="NonMaxSuppression" version="opset9">
	<data box_encoding="corner" sort_result_descending="false" output_type="i32"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>1</dim><dim>1</dim></port><port id="2" precision="I64"></port><port id="3" precision="FP32"></port><port id="4" precision="FP32"></port><port id="5" precision="FP32"></port></input>
	<output><port id="6" names="y13" precision="I32"><dim>-1</dim><dim>3</dim></port><port id="7" precision="FP32"><dim>-1</dim><dim>3</dim></port><port id="8" precision="I32"><dim>1</dim></port></output>
</layer>
<layer id="207" name="LSTMSequence" type="LSTMSequence" version="opset5">
	<data hidden_size="2" direction="forward" activations="sigmoid,tanh,tanh" clip="0.0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port><port id="2" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port><port id="3" precision="I32"><dim>1</dim></port><port id="4" precision="FP32"><dim>1</dim><dim>8</dim><dim>4</dim></port><port id="5" precision="FP32"><dim>1</dim><dim>8</dim><dim>2</dim></port><port id="6" precision="FP32"><dim>1</dim><dim>8</dim></port></input>
	<output><port id="7" precision="FP32"><dim>1</dim><dim>1</dim><dim>1</dim><dim>2</dim></port><port id="8" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port><port id="9" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="208" name="GRUSequence" type="GRUSequence" version="opset5">
	<data hidden_size="2" direction="forward" activations="sigmoid,tanh" clip="0.0" linear_before_reset="false"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port><port id="2" precision="I32"><dim>1</dim></port><port id="3" precision="FP32"><dim>1</dim><dim>6</dim><dim>4</dim></port><port id="4" precision="FP32"><dim>1</dim><dim>6</dim><dim>2</dim></port><port id="5" precision="FP32"><dim>1</dim><dim>6</dim></port></input>
	<output><port id="6" precision="FP32"><dim>1</dim><dim>1</dim><dim>1</dim><dim>2</dim></port><port id="7" precision="FP32"><dim>1</dim><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="209" name="y/tmp_Unsqueeze" type="Unsqueeze" version="opset1">
	<input><port id="0" precision="BOOL"></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>1</dim></port></output>
</layer>
<layer id="210" name="y/tmp_Unsqueeze_1" type="Unsqueeze" version="opset1">
	<input><port id="0" precision="BOOL"></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="BOOL"><dim>1</dim></port></output>
</layer>
<layer id="211" name="y/tmp_Concat_2" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="I32"><dim>2</dim></port><port id="1" precision="I32"><dim>2</dim></port><port id="2" precision="I32"><dim>2</dim></port><port id="3" precision="I32"><dim>2</dim></port><port id="4" precision="I32"><dim>2</dim></port><port id="5" precision="I32"><dim>2</dim></port></input>
	<output><port id="6" names="y3" precision="I32"><dim>12</dim></port></output>
</layer>
<layer id="212" name="y/tmp_Concat_3" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="BOOL"><dim>2</dim></port><port id="1" precision="BOOL"><dim>2</dim></port><port id="2" precision="BOOL"><dim>2</dim></port><port id="3" precision="BOOL"><dim>2</dim></port></input>
	<output><port id="4" names="y4" precision="BOOL"><dim>8</dim></port></output>
</layer>
<layer id="213" name="BatchToSpace" type="BatchToSpace" version="opset2">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>2</dim></port><port id="2" precision="I64"><dim>2</dim></port><port id="3" precision="I64"><dim>2</dim></port></input>
	<output><port id="4" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="214" name="Select" type="Select" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="BOOL"><dim>2</dim></port><port id="1" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="2" precision="FP32"></port></input>
	<output><port id="3" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="215" name="DFT" type="DFT" version="opset7">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="216" name="IDFT" type="IDFT" version="opset7">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="217" name="IRDFT" type="IRDFT" version="opset9">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>1</dim></port><port id="2" precision="I64"><dim>1</dim></port></input>
	<output><port id="3" precision="FP32"><dim>2</dim></port></output>
</layer>
<layer id="218" name="GatherND" type="GatherND" version="opset5">
	<data batch_dims="0"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>2</dim><dim>1</dim></port></input>
	<output><port id="2" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="219" name="ScatterNDUpdate/tmp_ScatterNDUpdate" type="ScatterNDUpdate" version="opset4">
	<data reduction="none"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>1</dim><dim>1</dim></port><port id="2" precision="FP32"><dim>1</dim><dim>2</dim></port></input>
	<output><port id="3" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="220" name="ScatterNDUpdate" type="ScatterNDUpdate" version="opset15">
	<data reduction="sum"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>2</dim><dim>1</dim></port><port id="2" precision="FP32"><dim>2</dim><dim>2</dim></port></input>
	<output><port id="3" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="221" name="Gather" type="Gather" version="opset7">
	<data batch_dims="1"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>2</dim><dim>1</dim></port><port id="2" precision="I64"></port></input>
	<output><port id="3" names="y21" precision="FP32"><dim>2</dim><dim>1</dim></port></output>
</layer>
<layer id="222" name="ScatterUpdate" type="ScatterUpdate" version="opset3">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="I64"><dim>1</dim></port><port id="2" precision="FP32"><dim>1</dim><dim>2</dim></port><port id="3" precision="I64"></port></input>
	<output><port id="4" precision="FP32"><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="223" name="Range" type="Range" version="opset4">
	<data output_type="i32"/>
	<input><port id="0" precision="I32"></port><port id="1" precision="I32"></port><port id="2" precision="I32"></port></input>
	<output><port id="3" names="y30" precision="I32"><dim>-1</dim></port></output>
</layer>
<layer id="224" name="y/tmp_Concat_4" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>2</dim><dim>2</dim><dim>2</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>2</dim><dim>2</dim><dim>2</dim></port><port id="2" precision="FP32"><dim>1</dim><dim>2</dim><dim>2</dim><dim>2</dim></port><port id="3" precision="FP32"><dim>1</dim><dim>2</dim><dim>2</dim><dim>2</dim></port></input>
	<output><port id="4" names="y12" precision="FP32"><dim>4</dim><dim>2</dim><dim>2</dim><dim>2</dim></port></output>
</layer>
<layer id="225" name="y/tmp_Concat_5" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>1</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>1</dim></port><port id="2" precision="FP32"><dim>1</dim><dim>1</dim></port></input>
	<output><port id="3" names="y20" precision="FP32"><dim>3</dim><dim>1</dim></port></output>
</layer>
<layer id="226" name="y/tmp_Concat_6" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>2</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>2</dim></port><port id="2" precision="FP32"><dim>1</dim><dim>2</dim></port><port id="3" precision="FP32"><dim>1</dim><dim>2</dim></port></input>
	<output><port id="4" names="y18" precision="FP32"><dim>4</dim><dim>2</dim></port></output>
</layer>
<layer id="227" name="If" type="If" version="opset8">
	<input><port id="0" precision="BOOL"></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
	<then_port_map>
<input external_port_id="1" internal_layer_id="0"/>
<output external_port_id="0" internal_layer_id="3"/>
</then_port_map>
<else_port_map>
<input external_port_id="1" internal_layer_id="0"/>
<output external_port_id="0" internal_layer_id="3"/>
</else_port_map>
<then_body>
<layers>
<layer id="0" name="x" type="Parameter" version="opset1">
	<data shape="1,4" element_type="f32"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="1" name="If/tmp_Const" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="384" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="2" name="If" type="Add" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="3" name="If/tmp_Result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="0" from-port="0" to-layer="2" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="2" to-port="1"/>
<edge from-layer="2" from-port="2" to-layer="3" to-port="0"/>
</edges>
</then_body>
<else_body>
<layers>
<layer id="0" name="x" type="Parameter" version="opset1">
	<data shape="1,4" element_type="f32"/>
	<output><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="1" name="If/tmp_Const" type="Const" version="opset1">
	<data element_type="f32" shape="" offset="472" size="4"/>
	<output><port id="0" precision="FP32"></port></output>
</layer>
<layer id="2" name="If" type="Multiply" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="3" name="If/tmp_Result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="0" from-port="0" to-layer="2" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="2" to-port="1"/>
<edge from-layer="2" from-port="2" to-layer="3" to-port="0"/>
</edges>
</else_body>

</layer>
<layer id="228" name="state/tmp_Add" type="Add" version="opset1">
	<data auto_broadcast="numpy"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="229" name="Acosh" type="Acosh" version="opset4">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="230" name="y/tmp_Concat_7" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="BOOL"><dim>1</dim><dim>4</dim></port><port id="1" precision="BOOL"><dim>1</dim><dim>4</dim></port><port id="2" precision="BOOL"><dim>1</dim><dim>4</dim></port><port id="3" precision="BOOL"><dim>1</dim><dim>4</dim></port><port id="4" precision="BOOL"><dim>1</dim><dim>4</dim></port><port id="5" precision="BOOL"><dim>1</dim><dim>4</dim></port><port id="6" precision="BOOL"><dim>1</dim><dim>4</dim></port><port id="7" precision="BOOL"><dim>1</dim><dim>4</dim></port><port id="8" precision="BOOL"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="9" names="y5" precision="BOOL"><dim>9</dim><dim>4</dim></port></output>
</layer>
<layer id="231" name="y/tmp_Concat_8" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>2</dim><dim>4</dim></port><port id="2" precision="FP32"><dim>2</dim><dim>4</dim></port><port id="3" precision="FP32"><dim>2</dim><dim>4</dim></port></input>
	<output><port id="4" names="y19" precision="FP32"><dim>8</dim><dim>4</dim></port></output>
</layer>
<layer id="232" name="y/tmp_Concat_9" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim></port><port id="1" precision="FP32"><dim>1</dim></port><port id="2" precision="FP32"><dim>1</dim></port><port id="3" precision="FP32"><dim>1</dim></port><port id="4" precision="FP32"><dim>1</dim></port><port id="5" precision="FP32"><dim>1</dim></port></input>
	<output><port id="6" names="y6" precision="FP32"><dim>6</dim></port></output>
</layer>
<layer id="233" name="y/tmp_Concat_10" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>1</dim><dim>2</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>1</dim><dim>1</dim><dim>2</dim></port></input>
	<output><port id="2" names="y25" precision="FP32"><dim>2</dim><dim>1</dim><dim>1</dim><dim>2</dim></port></output>
</layer>
<layer id="234" name="y/tmp_Concat_11" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="BOOL"><dim>1</dim></port><port id="1" precision="BOOL"><dim>1</dim></port></input>
	<output><port id="2" names="y7" precision="BOOL"><dim>2</dim></port></output>
</layer>
<layer id="235" name="y/tmp_Concat_12" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>2</dim></port><port id="1" precision="FP32"><dim>2</dim></port><port id="2" precision="FP32"><dim>2</dim></port></input>
	<output><port id="3" names="y14" precision="FP32"><dim>6</dim></port></output>
</layer>
<layer id="236" name="y/tmp_Concat_13" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="1" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="2" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="3" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="4" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="5" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="6" precision="FP32"><dim>2</dim><dim>2</dim></port><port id="7" precision="FP32"><dim>2</dim><dim>2</dim></port></input>
	<output><port id="8" names="y8" precision="FP32"><dim>16</dim><dim>2</dim></port></output>
</layer>
<layer id="237" name="state" type="Assign" version="opset6">
	<data variable_id="total"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port></output>
</layer>
<layer id="238" name="y" type="Concat" version="opset1">
	<data axis="0"/>
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="1" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="2" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="3" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="4" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="5" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="6" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="7" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="8" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="9" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="10" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="11" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="12" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="13" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="14" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="15" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="16" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="17" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="18" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="19" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="20" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="21" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="22" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="23" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="24" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="25" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="26" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="27" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="28" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="29" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="30" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="31" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="32" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="33" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="34" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="35" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="36" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="37" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="38" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="39" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="40" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="41" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="42" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="43" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="44" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="45" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="46" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="47" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="48" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="49" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="50" precision="FP32"><dim>1</dim><dim>4</dim></port><port id="51" precision="FP32"><dim>1</dim><dim>4</dim></port></input>
	<output><port id="52" names="y0" precision="FP32"><dim>52</dim><dim>4</dim></port></output>
</layer>
<layer id="239" name="y0/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>52</dim><dim>4</dim></port></input>
</layer>
<layer id="240" name="y1/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>4</dim></port></input>
</layer>
<layer id="241" name="y2/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>4</dim></port></input>
</layer>
<layer id="242" name="y3/result" type="Result" version="opset1">
	<input><port id="0" precision="I32"><dim>12</dim></port></input>
</layer>
<layer id="243" name="y4/result" type="Result" version="opset1">
	<input><port id="0" precision="BOOL"><dim>8</dim></port></input>
</layer>
<layer id="244" name="y5/result" type="Result" version="opset1">
	<input><port id="0" precision="BOOL"><dim>9</dim><dim>4</dim></port></input>
</layer>
<layer id="245" name="y6/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>6</dim></port></input>
</layer>
<layer id="246" name="y7/result" type="Result" version="opset1">
	<input><port id="0" precision="BOOL"><dim>2</dim></port></input>
</layer>
<layer id="247" name="y8/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>16</dim><dim>2</dim></port></input>
</layer>
<layer id="248" name="y9/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>4</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></input>
</layer>
<layer id="249" name="y10/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>1</dim><dim>4</dim><dim>4</dim></port></input>
</layer>
<layer id="250" name="y11/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>16</dim><dim>1</dim><dim>1</dim></port></input>
</layer>
<layer id="251" name="y12/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>4</dim><dim>2</dim><dim>2</dim><dim>2</dim></port></input>
</layer>
<layer id="252" name="y13/result" type="Result" version="opset1">
	<input><port id="0" precision="I32"><dim>-1</dim><dim>3</dim></port></input>
</layer>
<layer id="253" name="y14/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>6</dim></port></input>
</layer>
<layer id="254" name="y15/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>3</dim><dim>2</dim></port></input>
</layer>
<layer id="255" name="y16/result" type="Result" version="opset1">
	<input><port id="0" precision="I64"><dim>1</dim><dim>-1</dim></port></input>
</layer>
<layer id="256" name="y17/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>3</dim></port></input>
</layer>
<layer id="257" name="y18/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>4</dim><dim>2</dim></port></input>
</layer>
<layer id="258" name="y19/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>8</dim><dim>4</dim></port></input>
</layer>
<layer id="259" name="y20/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>3</dim><dim>1</dim></port></input>
</layer>
<layer id="260" name="y21/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>1</dim></port></input>
</layer>
<layer id="261" name="y22/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>5</dim></port></input>
</layer>
<layer id="262" name="y23/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>2</dim><dim>2</dim></port></input>
</layer>
<layer id="263" name="y24/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>3</dim><dim>4</dim><dim>1</dim><dim>1</dim></port></input>
</layer>
<layer id="264" name="y25/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>1</dim><dim>1</dim><dim>2</dim></port></input>
</layer>
<layer id="265" name="y26/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>1</dim><dim>4</dim><dim>3</dim><dim>3</dim></port></input>
</layer>
<layer id="266" name="y27/result" type="Result" version="opset1">
	<input><port id="0" precision="I64"><dim>2</dim></port></input>
</layer>
<layer id="267" name="y28/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>4</dim><dim>1</dim></port></input>
</layer>
<layer id="268" name="y29/result" type="Result" version="opset1">
	<input><port id="0" precision="FP32"><dim>2</dim><dim>1</dim><dim>4</dim></port></input>
</layer>
<layer id="269" name="y30/result" type="Result" version="opset1">
	<input><port id="0" precision="I32"><dim>-1</dim></port></input>
</layer>
<layer id="270" name="y31/result" type="Result" version="opset1">
	<input><port id="0" precision="I64"><dim>1</dim><dim>4</dim></port></input>
</layer>
<layer id="271" name="y32/result" type="Result" version="opset1">
	<input><port id="0" precision="I32"><dim>-1</dim></port></input>
</layer>
</layers>
<edges>
<edge from-layer="0" from-port="0" to-layer="88" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="89" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="90" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="91" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="92" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="93" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="94" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="95" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="96" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="97" to-port="0"/>
<edge from-layer="1" from-port="0" to-layer="98" to-port="0"/>
<edge from-layer="2" from-port="0" to-layer="99" to-port="0"/>
<edge from-layer="2" from-port="0" to-layer="100" to-port="0"/>
<edge from-layer="2" from-port="0" to-layer="101" to-port="0"/>
<edge from-layer="3" from-port="0" to-layer="102" to-port="0"/>
<edge from-layer="4" from-port="0" to-layer="103" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="104" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="104" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="105" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="105" to-port="1"/>
<edge from-layer="3" from-port="0" to-layer="106" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="106" to-port="1"/>
<edge from-layer="3" from-port="0" to-layer="107" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="107" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="108" to-port="0"/>
<edge from-layer="6" from-port="0" to-layer="108" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="109" to-port="0"/>
<edge from-layer="7" from-port="0" to-layer="109" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="110" to-port="0"/>
<edge from-layer="8" from-port="0" to-layer="110" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="111" to-port="0"/>
<edge from-layer="9" from-port="0" to-layer="111" to-port="1"/>
<edge from-layer="3" from-port="0" to-layer="112" to-port="0"/>
<edge from-layer="10" from-port="0" to-layer="112" to-port="1"/>
<edge from-layer="3" from-port="0" to-layer="113" to-port="0"/>
<edge from-layer="11" from-port="0" to-layer="113" to-port="1"/>
<edge from-layer="3" from-port="0" to-layer="114" to-port="0"/>
<edge from-layer="12" from-port="0" to-layer="114" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="115" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="115" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="116" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="116" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="117" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="117" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="118" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="118" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="119" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="119" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="120" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="120" to-port="1"/>
<edge from-layer="13" from-port="0" to-layer="120" to-port="2"/>
<edge from-layer="1" from-port="0" to-layer="121" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="121" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="122" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="122" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="123" to-port="0"/>
<edge from-layer="14" from-port="0" to-layer="123" to-port="1"/>
<edge from-layer="2" from-port="0" to-layer="124" to-port="0"/>
<edge from-layer="15" from-port="0" to-layer="124" to-port="1"/>
<edge from-layer="16" from-port="0" to-layer="124" to-port="2"/>
<edge from-layer="0" from-port="0" to-layer="125" to-port="0"/>
<edge from-layer="17" from-port="0" to-layer="125" to-port="1"/>
<edge from-layer="1" from-port="0" to-layer="126" to-port="0"/>
<edge from-layer="18" from-port="0" to-layer="126" to-port="1"/>
<edge from-layer="19" from-port="0" to-layer="126" to-port="2"/>
<edge from-layer="19" from-port="0" to-layer="126" to-port="3"/>
<edge from-layer="1" from-port="0" to-layer="127" to-port="0"/>
<edge from-layer="22" from-port="0" to-layer="127" to-port="1"/>
<edge from-layer="1" from-port="0" to-layer="128" to-port="0"/>
<edge from-layer="23" from-port="0" to-layer="128" to-port="1"/>
<edge from-layer="1" from-port="0" to-layer="129" to-port="0"/>
<edge from-layer="24" from-port="0" to-layer="129" to-port="1"/>
<edge from-layer="1" from-port="0" to-layer="130" to-port="0"/>
<edge from-layer="25" from-port="0" to-layer="130" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="131" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="131" to-port="1"/>
<edge from-layer="34" from-port="0" to-layer="131" to-port="2"/>
<edge from-layer="2" from-port="0" to-layer="132" to-port="0"/>
<edge from-layer="40" from-port="0" to-layer="132" to-port="1"/>
<edge from-layer="41" from-port="0" to-layer="132" to-port="2"/>
<edge from-layer="42" from-port="0" to-layer="132" to-port="3"/>
<edge from-layer="0" from-port="0" to-layer="133" to-port="0"/>
<edge from-layer="43" from-port="0" to-layer="133" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="134" to-port="0"/>
<edge from-layer="44" from-port="0" to-layer="134" to-port="1"/>
<edge from-layer="45" from-port="0" to-layer="134" to-port="2"/>
<edge from-layer="0" from-port="0" to-layer="135" to-port="0"/>
<edge from-layer="46" from-port="0" to-layer="135" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="136" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="136" to-port="1"/>
<edge from-layer="47" from-port="0" to-layer="136" to-port="2"/>
<edge from-layer="13" from-port="0" to-layer="136" to-port="3"/>
<edge from-layer="13" from-port="0" to-layer="136" to-port="4"/>
<edge from-layer="0" from-port="0" to-layer="137" to-port="0"/>
<edge from-layer="35" from-port="0" to-layer="137" to-port="1"/>
<edge from-layer="48" from-port="0" to-layer="137" to-port="2"/>
<edge from-layer="0" from-port="0" to-layer="138" to-port="0"/>
<edge from-layer="50" from-port="0" to-layer="138" to-port="1"/>
<edge from-layer="51" from-port="0" to-layer="138" to-port="2"/>
<edge from-layer="0" from-port="0" to-layer="139" to-port="0"/>
<edge from-layer="52" from-port="0" to-layer="139" to-port="1"/>
<edge from-layer="21" from-port="0" to-layer="139" to-port="2"/>
<edge from-layer="53" from-port="0" to-layer="139" to-port="3"/>
<edge from-layer="0" from-port="0" to-layer="140" to-port="0"/>
<edge from-layer="54" from-port="0" to-layer="140" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="141" to-port="0"/>
<edge from-layer="54" from-port="0" to-layer="141" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="142" to-port="0"/>
<edge from-layer="55" from-port="0" to-layer="142" to-port="1"/>
<edge from-layer="56" from-port="0" to-layer="142" to-port="2"/>
<edge from-layer="57" from-port="0" to-layer="142" to-port="3"/>
<edge from-layer="58" from-port="0" to-layer="142" to-port="4"/>
<edge from-layer="35" from-port="0" to-layer="143" to-port="0"/>
<edge from-layer="59" from-port="0" to-layer="143" to-port="1"/>
<edge from-layer="60" from-port="0" to-layer="143" to-port="2"/>
<edge from-layer="0" from-port="0" to-layer="144" to-port="0"/>
<edge from-layer="70" from-port="0" to-layer="144" to-port="1"/>
<edge from-layer="1" from-port="0" to-layer="145" to-port="0"/>
<edge from-layer="71" from-port="0" to-layer="145" to-port="1"/>
<edge from-layer="72" from-port="0" to-layer="145" to-port="2"/>
<edge from-layer="0" from-port="0" to-layer="146" to-port="0"/>
<edge from-layer="75" from-port="0" to-layer="146" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="147" to-port="0"/>
<edge from-layer="76" from-port="0" to-layer="147" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="148" to-port="0"/>
<edge from-layer="77" from-port="0" to-layer="148" to-port="1"/>
<edge from-layer="20" from-port="0" to-layer="148" to-port="2"/>
<edge from-layer="0" from-port="0" to-layer="149" to-port="0"/>
<edge from-layer="80" from-port="0" to-layer="149" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="150" to-port="0"/>
<edge from-layer="81" from-port="0" to-layer="150" to-port="1"/>
<edge from-layer="3" from-port="0" to-layer="151" to-port="0"/>
<edge from-layer="82" from-port="0" to-layer="151" to-port="1"/>
<edge from-layer="83" from-port="0" to-layer="151" to-port="2"/>
<edge from-layer="84" from-port="0" to-layer="152" to-port="0"/>
<edge from-layer="85" from-port="0" to-layer="152" to-port="1"/>
<edge from-layer="86" from-port="0" to-layer="152" to-port="2"/>
<edge from-layer="0" from-port="0" to-layer="152" to-port="3"/>
<edge from-layer="87" from-port="0" to-layer="153" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="154" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="155" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="156" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="157" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="158" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="159" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="160" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="161" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="162" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="163" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="164" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="165" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="166" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="167" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="168" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="169" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="170" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="171" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="172" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="173" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="174" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="175" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="176" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="176" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="177" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="177" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="178" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="178" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="179" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="179" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="180" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="180" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="181" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="181" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="182" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="182" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="183" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="183" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="184" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="184" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="185" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="185" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="186" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="186" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="187" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="187" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="188" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="188" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="189" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="189" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="190" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="190" to-port="1"/>
<edge from-layer="0" from-port="0" to-layer="191" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="191" to-port="1"/>
<edge from-layer="88" from-port="1" to-layer="192" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="193" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="194" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="195" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="196" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="197" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="198" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="199" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="200" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="201" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="202" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="202" to-port="1"/>
<edge from-layer="94" from-port="1" to-layer="203" to-port="0"/>
<edge from-layer="95" from-port="1" to-layer="203" to-port="1"/>
<edge from-layer="96" from-port="1" to-layer="204" to-port="0"/>
<edge from-layer="97" from-port="1" to-layer="204" to-port="1"/>
<edge from-layer="98" from-port="1" to-layer="204" to-port="2"/>
<edge from-layer="104" from-port="2" to-layer="205" to-port="0"/>
<edge from-layer="26" from-port="0" to-layer="205" to-port="1"/>
<edge from-layer="27" from-port="0" to-layer="205" to-port="2"/>
<edge from-layer="26" from-port="0" to-layer="205" to-port="3"/>
<edge from-layer="104" from-port="2" to-layer="206" to-port="0"/>
<edge from-layer="28" from-port="0" to-layer="206" to-port="1"/>
<edge from-layer="29" from-port="0" to-layer="206" to-port="2"/>
<edge from-layer="30" from-port="0" to-layer="206" to-port="3"/>
<edge from-layer="31" from-port="0" to-layer="206" to-port="4"/>
<edge from-layer="32" from-port="0" to-layer="206" to-port="5"/>
<edge from-layer="104" from-port="2" to-layer="207" to-port="0"/>
<edge from-layer="61" from-port="0" to-layer="207" to-port="1"/>
<edge from-layer="62" from-port="0" to-layer="207" to-port="2"/>
<edge from-layer="26" from-port="0" to-layer="207" to-port="3"/>
<edge from-layer="63" from-port="0" to-layer="207" to-port="4"/>
<edge from-layer="64" from-port="0" to-layer="207" to-port="5"/>
<edge from-layer="65" from-port="0" to-layer="207" to-port="6"/>
<edge from-layer="104" from-port="2" to-layer="208" to-port="0"/>
<edge from-layer="66" from-port="0" to-layer="208" to-port="1"/>
<edge from-layer="26" from-port="0" to-layer="208" to-port="2"/>
<edge from-layer="67" from-port="0" to-layer="208" to-port="3"/>
<edge from-layer="68" from-port="0" to-layer="208" to-port="4"/>
<edge from-layer="69" from-port="0" to-layer="208" to-port="5"/>
<edge from-layer="106" from-port="2" to-layer="209" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="209" to-port="1"/>
<edge from-layer="107" from-port="2" to-layer="210" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="210" to-port="1"/>
<edge from-layer="108" from-port="2" to-layer="211" to-port="0"/>
<edge from-layer="109" from-port="2" to-layer="211" to-port="1"/>
<edge from-layer="110" from-port="2" to-layer="211" to-port="2"/>
<edge from-layer="111" from-port="2" to-layer="211" to-port="3"/>
<edge from-layer="92" from-port="1" to-layer="211" to-port="4"/>
<edge from-layer="103" from-port="1" to-layer="211" to-port="5"/>
<edge from-layer="102" from-port="1" to-layer="212" to-port="0"/>
<edge from-layer="112" from-port="2" to-layer="212" to-port="1"/>
<edge from-layer="113" from-port="2" to-layer="212" to-port="2"/>
<edge from-layer="114" from-port="2" to-layer="212" to-port="3"/>
<edge from-layer="123" from-port="2" to-layer="213" to-port="0"/>
<edge from-layer="20" from-port="0" to-layer="213" to-port="1"/>
<edge from-layer="21" from-port="0" to-layer="213" to-port="2"/>
<edge from-layer="21" from-port="0" to-layer="213" to-port="3"/>
<edge from-layer="3" from-port="0" to-layer="214" to-port="0"/>
<edge from-layer="123" from-port="2" to-layer="214" to-port="1"/>
<edge from-layer="33" from-port="0" to-layer="214" to-port="2"/>
<edge from-layer="123" from-port="2" to-layer="215" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="215" to-port="1"/>
<edge from-layer="123" from-port="2" to-layer="216" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="216" to-port="1"/>
<edge from-layer="123" from-port="2" to-layer="217" to-port="0"/>
<edge from-layer="5" from-port="0" to-layer="217" to-port="1"/>
<edge from-layer="35" from-port="0" to-layer="217" to-port="2"/>
<edge from-layer="123" from-port="2" to-layer="218" to-port="0"/>
<edge from-layer="36" from-port="0" to-layer="218" to-port="1"/>
<edge from-layer="123" from-port="2" to-layer="219" to-port="0"/>
<edge from-layer="37" from-port="0" to-layer="219" to-port="1"/>
<edge from-layer="38" from-port="0" to-layer="219" to-port="2"/>
<edge from-layer="123" from-port="2" to-layer="220" to-port="0"/>
<edge from-layer="36" from-port="0" to-layer="220" to-port="1"/>
<edge from-layer="39" from-port="0" to-layer="220" to-port="2"/>
<edge from-layer="123" from-port="2" to-layer="221" to-port="0"/>
<edge from-layer="36" from-port="0" to-layer="221" to-port="1"/>
<edge from-layer="49" from-port="0" to-layer="221" to-port="2"/>
<edge from-layer="123" from-port="2" to-layer="222" to-port="0"/>
<edge from-layer="13" from-port="0" to-layer="222" to-port="1"/>
<edge from-layer="73" from-port="0" to-layer="222" to-port="2"/>
<edge from-layer="74" from-port="0" to-layer="222" to-port="3"/>
<edge from-layer="78" from-port="0" to-layer="223" to-port="0"/>
<edge from-layer="124" from-port="3" to-layer="223" to-port="1"/>
<edge from-layer="79" from-port="0" to-layer="223" to-port="2"/>
<edge from-layer="127" from-port="2" to-layer="224" to-port="0"/>
<edge from-layer="128" from-port="2" to-layer="224" to-port="1"/>
<edge from-layer="129" from-port="2" to-layer="224" to-port="2"/>
<edge from-layer="130" from-port="2" to-layer="224" to-port="3"/>
<edge from-layer="134" from-port="3" to-layer="225" to-port="0"/>
<edge from-layer="137" from-port="3" to-layer="225" to-port="1"/>
<edge from-layer="138" from-port="3" to-layer="225" to-port="2"/>
<edge from-layer="133" from-port="2" to-layer="226" to-port="0"/>
<edge from-layer="135" from-port="2" to-layer="226" to-port="1"/>
<edge from-layer="136" from-port="5" to-layer="226" to-port="2"/>
<edge from-layer="149" from-port="2" to-layer="226" to-port="3"/>
<edge from-layer="151" from-port="3" to-layer="227" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="227" to-port="1"/>
<edge from-layer="153" from-port="1" to-layer="228" to-port="0"/>
<edge from-layer="0" from-port="0" to-layer="228" to-port="1"/>
<edge from-layer="154" from-port="1" to-layer="229" to-port="0"/>
<edge from-layer="173" from-port="1" to-layer="230" to-port="0"/>
<edge from-layer="174" from-port="1" to-layer="230" to-port="1"/>
<edge from-layer="175" from-port="1" to-layer="230" to-port="2"/>
<edge from-layer="186" from-port="2" to-layer="230" to-port="3"/>
<edge from-layer="187" from-port="2" to-layer="230" to-port="4"/>
<edge from-layer="188" from-port="2" to-layer="230" to-port="5"/>
<edge from-layer="189" from-port="2" to-layer="230" to-port="6"/>
<edge from-layer="190" from-port="2" to-layer="230" to-port="7"/>
<edge from-layer="191" from-port="2" to-layer="230" to-port="8"/>
<edge from-layer="202" from-port="2" to-layer="231" to-port="0"/>
<edge from-layer="140" from-port="2" to-layer="231" to-port="1"/>
<edge from-layer="147" from-port="2" to-layer="231" to-port="2"/>
<edge from-layer="141" from-port="2" to-layer="231" to-port="3"/>
<edge from-layer="115" from-port="2" to-layer="232" to-port="0"/>
<edge from-layer="116" from-port="2" to-layer="232" to-port="1"/>
<edge from-layer="117" from-port="2" to-layer="232" to-port="2"/>
<edge from-layer="118" from-port="2" to-layer="232" to-port="3"/>
<edge from-layer="119" from-port="2" to-layer="232" to-port="4"/>
<edge from-layer="205" from-port="4" to-layer="232" to-port="5"/>
<edge from-layer="207" from-port="7" to-layer="233" to-port="0"/>
<edge from-layer="208" from-port="6" to-layer="233" to-port="1"/>
<edge from-layer="209" from-port="2" to-layer="234" to-port="0"/>
<edge from-layer="210" from-port="2" to-layer="234" to-port="1"/>
<edge from-layer="99" from-port="1" to-layer="235" to-port="0"/>
<edge from-layer="217" from-port="3" to-layer="235" to-port="1"/>
<edge from-layer="143" from-port="3" to-layer="235" to-port="2"/>
<edge from-layer="123" from-port="2" to-layer="236" to-port="0"/>
<edge from-layer="214" from-port="3" to-layer="236" to-port="1"/>
<edge from-layer="215" from-port="2" to-layer="236" to-port="2"/>
<edge from-layer="216" from-port="2" to-layer="236" to-port="3"/>
<edge from-layer="218" from-port="2" to-layer="236" to-port="4"/>
<edge from-layer="219" from-port="3" to-layer="236" to-port="5"/>
<edge from-layer="220" from-port="3" to-layer="236" to-port="6"/>
<edge from-layer="222" from-port="4" to-layer="236" to-port="7"/>
<edge from-layer="228" from-port="2" to-layer="237" to-port="0"/>
<edge from-layer="88" from-port="1" to-layer="238" to-port="0"/>
<edge from-layer="154" from-port="1" to-layer="238" to-port="1"/>
<edge from-layer="155" from-port="1" to-layer="238" to-port="2"/>
<edge from-layer="156" from-port="1" to-layer="238" to-port="3"/>
<edge from-layer="157" from-port="1" to-layer="238" to-port="4"/>
<edge from-layer="158" from-port="1" to-layer="238" to-port="5"/>
<edge from-layer="159" from-port="1" to-layer="238" to-port="6"/>
<edge from-layer="160" from-port="1" to-layer="238" to-port="7"/>
<edge from-layer="161" from-port="1" to-layer="238" to-port="8"/>
<edge from-layer="162" from-port="1" to-layer="238" to-port="9"/>
<edge from-layer="163" from-port="1" to-layer="238" to-port="10"/>
<edge from-layer="164" from-port="1" to-layer="238" to-port="11"/>
<edge from-layer="165" from-port="1" to-layer="238" to-port="12"/>
<edge from-layer="166" from-port="1" to-layer="238" to-port="13"/>
<edge from-layer="167" from-port="1" to-layer="238" to-port="14"/>
<edge from-layer="168" from-port="1" to-layer="238" to-port="15"/>
<edge from-layer="169" from-port="1" to-layer="238" to-port="16"/>
<edge from-layer="170" from-port="1" to-layer="238" to-port="17"/>
<edge from-layer="171" from-port="1" to-layer="238" to-port="18"/>
<edge from-layer="172" from-port="1" to-layer="238" to-port="19"/>
<edge from-layer="176" from-port="2" to-layer="238" to-port="20"/>
<edge from-layer="177" from-port="2" to-layer="238" to-port="21"/>
<edge from-layer="178" from-port="2" to-layer="238" to-port="22"/>
<edge from-layer="179" from-port="2" to-layer="238" to-port="23"/>
<edge from-layer="180" from-port="2" to-layer="238" to-port="24"/>
<edge from-layer="181" from-port="2" to-layer="238" to-port="25"/>
<edge from-layer="182" from-port="2" to-layer="238" to-port="26"/>
<edge from-layer="183" from-port="2" to-layer="238" to-port="27"/>
<edge from-layer="184" from-port="2" to-layer="238" to-port="28"/>
<edge from-layer="185" from-port="2" to-layer="238" to-port="29"/>
<edge from-layer="192" from-port="1" to-layer="238" to-port="30"/>
<edge from-layer="193" from-port="1" to-layer="238" to-port="31"/>
<edge from-layer="194" from-port="1" to-layer="238" to-port="32"/>
<edge from-layer="195" from-port="1" to-layer="238" to-port="33"/>
<edge from-layer="196" from-port="1" to-layer="238" to-port="34"/>
<edge from-layer="197" from-port="1" to-layer="238" to-port="35"/>
<edge from-layer="198" from-port="1" to-layer="238" to-port="36"/>
<edge from-layer="199" from-port="1" to-layer="238" to-port="37"/>
<edge from-layer="200" from-port="1" to-layer="238" to-port="38"/>
<edge from-layer="229" from-port="1" to-layer="238" to-port="39"/>
<edge from-layer="201" from-port="1" to-layer="238" to-port="40"/>
<edge from-layer="125" from-port="2" to-layer="238" to-port="41"/>
<edge from-layer="89" from-port="1" to-layer="238" to-port="42"/>
<edge from-layer="90" from-port="1" to-layer="238" to-port="43"/>
<edge from-layer="213" from-port="4" to-layer="238" to-port="44"/>
<edge from-layer="120" from-port="3" to-layer="238" to-port="45"/>
<edge from-layer="122" from-port="2" to-layer="238" to-port="46"/>
<edge from-layer="142" from-port="5" to-layer="238" to-port="47"/>
<edge from-layer="144" from-port="2" to-layer="238" to-port="48"/>
<edge from-layer="227" from-port="2" to-layer="238" to-port="49"/>
<edge from-layer="152" from-port="5" to-layer="238" to-port="50"/>
<edge from-layer="228" from-port="2" to-layer="238" to-port="51"/>
<edge from-layer="238" from-port="52" to-layer="239" to-port="0"/>
<edge from-layer="104" from-port="2" to-layer="240" to-port="0"/>
<edge from-layer="105" from-port="2" to-layer="241" to-port="0"/>
<edge from-layer="211" from-port="6" to-layer="242" to-port="0"/>
<edge from-layer="212" from-port="4" to-layer="243" to-port="0"/>
<edge from-layer="230" from-port="9" to-layer="244" to-port="0"/>
<edge from-layer="232" from-port="6" to-layer="245" to-port="0"/>
<edge from-layer="234" from-port="2" to-layer="246" to-port="0"/>
<edge from-layer="236" from-port="8" to-layer="247" to-port="0"/>
<edge from-layer="126" from-port="4" to-layer="248" to-port="0"/>
<edge from-layer="93" from-port="1" to-layer="249" to-port="0"/>
<edge from-layer="203" from-port="2" to-layer="250" to-port="0"/>
<edge from-layer="224" from-port="4" to-layer="251" to-port="0"/>
<edge from-layer="206" from-port="6" to-layer="252" to-port="0"/>
<edge from-layer="235" from-port="3" to-layer="253" to-port="0"/>
<edge from-layer="131" from-port="3" to-layer="254" to-port="0"/>
<edge from-layer="100" from-port="1" to-layer="255" to-port="0"/>
<edge from-layer="132" from-port="4" to-layer="256" to-port="0"/>
<edge from-layer="226" from-port="4" to-layer="257" to-port="0"/>
<edge from-layer="231" from-port="4" to-layer="258" to-port="0"/>
<edge from-layer="225" from-port="3" to-layer="259" to-port="0"/>
<edge from-layer="221" from-port="3" to-layer="260" to-port="0"/>
<edge from-layer="139" from-port="4" to-layer="261" to-port="0"/>
<edge from-layer="121" from-port="2" to-layer="262" to-port="0"/>
<edge from-layer="204" from-port="3" to-layer="263" to-port="0"/>
<edge from-layer="233" from-port="2" to-layer="264" to-port="0"/>
<edge from-layer="145" from-port="3" to-layer="265" to-port="0"/>
<edge from-layer="91" from-port="1" to-layer="266" to-port="0"/>
<edge from-layer="146" from-port="2" to-layer="267" to-port="0"/>
<edge from-layer="148" from-port="3" to-layer="268" to-port="0"/>
<edge from-layer="223" from-port="3" to-layer="269" to-port="0"/>
<edge from-layer="150" from-port="2" to-layer="270" to-port="0"/>
<edge from-layer="101" from-port="1" to-layer="271" to-port="0"/>
</edges>
<rt_info>
<MO_version value="0.1.0"/>
</rt_info>
</net>
