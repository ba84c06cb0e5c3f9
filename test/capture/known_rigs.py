"""The names and structures of common rigs, as `made_rigs` reads them."""

from made_rigs import Style

from ahmss_core.skeleton import FINGERS


def _fingers(hand, name, palm="", tip=""):
    """`name` may use the finger's `word`, its number `n` from 0 or `m` from 1, and the joint's `k` from 1."""
    lines = []
    for n, finger in enumerate(FINGERS):
        links = [(palm, f"wrist~{finger}1", 0)] * bool(palm and n)
        links += [(name, f"{finger}{k}", k) for k in (1, 2, 3)] + [(tip, f"{finger}3", 4)] * bool(tip)
        words = {"word": finger.title(), "n": n, "m": n + 1}
        lines.append(f"{hand} > " + ", ".join(f"{text % (words | {'k': k})}={at}" for text, at, k in links))
    return "\n" + "\n".join(lines)


def _motionbuilder(prefix="", toe="ToeBase"):
    return (
        """
        > @Hips=pelvis, @Spine=spine1, @Spine1=spine2, @Spine2=spine3, @Neck=neck, @Head=head
        @Hips > @{Side}UpLeg=hip, @{Side}Leg=knee, @{Side}Foot=ankle, @{Side}TOE=foot
        @Spine2 > @{Side}Shoulder=collar, @{Side}Arm=shoulder, @{Side}ForeArm=elbow, @{Side}Hand=wrist
    """.replace("@", prefix)
        .replace("TOE", toe)
        .rstrip()
    )


PLAIN = Style(_motionbuilder())
CMU = """
    > Hips=pelvis, LowerBack=pelvis, Spine=spine2, Spine1=spine3, Neck=spine3, Neck1=neck, Head=head
    Hips > {S}HipJoint=pelvis, {Side}UpLeg=hip, {Side}Leg=knee, {Side}Foot=ankle, {Side}ToeBase=foot
    Spine1 > {Side}Shoulder=collar, {Side}Arm=shoulder, {Side}ForeArm=elbow, {Side}Hand=wrist
    {Side}Hand > {Side}FingerBase=wrist, {Side}HandIndex1=index1
    {Side}Hand > {S}Thumb=wrist"""
POSER = """
    > hip=pelvis, abdomen=spine1, chest=spine3, neck=neck, head=head
    head > {side}Eye=head
    hip > {s}Buttock=pelvis~hip, {s}Thigh=hip, {s}Shin=knee, {s}Foot=ankle
    chest > {s}Collar=collar, {s}Shldr=shoulder, {s}ForeArm=elbow, {s}Hand=wrist"""
GENESIS = """
    > hip=pelvis, abdomenLower=spine1, abdomenUpper=spine2, chestLower=spine2~spine3, chestUpper=spine3
    chestUpper > neckLower=neck, neckUpper=neck~head, head=head
    hip > pelvis=pelvis
    pelvis > {s}ThighBend=hip, {s}ThighTwist=hip~knee, {s}Shin=knee, {s}Foot=ankle
    {s}Foot > {s}Metatarsals=ankle~foot, {s}Toe=foot
    chestUpper > {s}Collar=collar, {s}ShldrBend=shoulder, {s}ShldrTwist=shoulder~elbow
    {s}ShldrTwist > {s}ForearmBend=elbow, {s}ForearmTwist=elbow~wrist, {s}Hand=wrist"""
BIPED = """
    > Bip01=pelvis, Bip01 Pelvis=pelvis, Bip01 Spine=spine1, Bip01 Spine1=spine2, Bip01 Spine2=spine3
    Bip01 Spine2 > Bip01 Neck=spine3~neck, Bip01 Head=head, Bip01 HeadNub=head
    Bip01 Spine > Bip01 {S} Thigh=hip, Bip01 {S} Calf=knee, Bip01 {S} Foot=ankle, Bip01 {S} Toe0=foot
    Bip01 Neck > Bip01 {S} Clavicle=collar, Bip01 {S} UpperArm=shoulder, Bip01 {S} Forearm=elbow
    Bip01 {S} Forearm > Bip01 {S} Hand=wrist"""
XSENS = """
    > Hips=pelvis, Chest=spine1, Chest2=spine2, Chest3=spine2~spine3, Chest4=spine3, Neck=neck, Head=head
    Hips > {Side}Hip=hip, {Side}Knee=knee, {Side}Ankle=ankle, {Side}Toe=foot
    Chest4 > {Side}Collar=collar, {Side}Shoulder=shoulder, {Side}Elbow=elbow, {Side}Wrist=wrist"""
ROKOKO = """
    > Root=floor, Hips=pelvis, Spine1=spine1, Spine2=spine2, Spine3=spine3, Neck=neck, Head=head
    Hips > {Side}Thigh=hip, {Side}Shin=knee, {Side}Foot=ankle, {Side}Toe=foot
    Spine3 > {Side}Shoulder=collar, {Side}Arm=shoulder, {Side}ForeArm=elbow, {Side}Hand=wrist"""
KINECT = """
    > SpineBase=pelvis, SpineMid=spine2, SpineShoulder=spine3, Neck=neck, Head=head
    SpineBase > Hip{Side}=hip, Knee{Side}=knee, Ankle{Side}=ankle, Foot{Side}=foot
    SpineShoulder > Shoulder{Side}=shoulder, Elbow{Side}=elbow, Wrist{Side}=wrist
    Wrist{Side} > Hand{Side}=wrist~middle1, HandTip{Side}=middle1"""
MAKEHUMAN = """
    > root=pelvis, spine05=pelvis~spine1, spine04=spine1, spine03=spine2, spine02=spine2~spine3
    spine02 > spine01=spine3, neck01=neck, neck02=neck~head, head=head, jaw=head
    root > pelvis.{S}=pelvis, upperleg01.{S}=hip, upperleg02.{S}=hip~knee, lowerleg01.{S}=knee
    lowerleg01.{S} > lowerleg02.{S}=knee~ankle, foot.{S}=ankle, toe1-1.{S}=foot
    spine01 > clavicle.{S}=collar, shoulder01.{S}=collar~shoulder, upperarm01.{S}=shoulder
    upperarm01.{S} > upperarm02.{S}=shoulder~elbow, lowerarm01.{S}=elbow, lowerarm02.{S}=elbow~wrist
    lowerarm02.{S} > wrist.{S}=wrist"""
SMPL = """
    > @Pelvis=pelvis, @Spine1=spine1, @Spine2=spine2, @Spine3=spine3, @Neck=neck, @Head=head
    @Pelvis > @{S}_Hip=hip, @{S}_Knee=knee, @{S}_Ankle=ankle, @{S}_Foot=foot
    @Spine3 > @{S}_Collar=collar, @{S}_Shoulder=shoulder, @{S}_Elbow=elbow, @{S}_Wrist=wrist
    @{S}_Wrist > @{S}_Hand=wrist~middle1"""
MOCOPI = """
    > root=pelvis, torso_1=spine1, torso_2=spine1~spine2, torso_3=spine2, torso_4=spine3, neck_1=neck
    neck_1 > neck_2=neck~head, head=head
    root > {s}_up_leg=hip, {s}_low_leg=knee, {s}_foot=ankle, {s}_toes=foot
    torso_4 > {s}_shoulder=collar, {s}_up_arm=shoulder, {s}_low_arm=elbow, {s}_hand=wrist"""
UNREAL = """
    > root=floor, pelvis=pelvis, spine_01=spine1, spine_02=spine2, spine_03=spine3, neck_01=neck, head=head
    pelvis > thigh_{s}=hip, calf_{s}=knee, foot_{s}=ankle, ball_{s}=foot
    thigh_{s} > thigh_twist_01_{s}=hip~knee
    calf_{s} > calf_twist_01_{s}=knee~ankle
    spine_03 > clavicle_{s}=collar, upperarm_{s}=shoulder, lowerarm_{s}=elbow, hand_{s}=wrist
    lowerarm_{s} > lowerarm_twist_01_{s}=elbow~wrist
    root > ik_foot_{s}=ankle"""
RIGIFY = """
    > DEF-spine=pelvis, DEF-spine.001=spine1, DEF-spine.002=spine2, DEF-spine.003=spine3
    DEF-spine.003 > DEF-spine.004=neck, DEF-spine.005=neck~head, DEF-spine.006=head
    DEF-spine > DEF-thigh.{S}=hip, DEF-thigh.{S}.001=hip~knee, DEF-shin.{S}=knee
    DEF-shin.{S} > DEF-shin.{S}.001=knee~ankle, DEF-foot.{S}=ankle, DEF-toe.{S}=foot
    DEF-spine.003 > DEF-shoulder.{S}=collar, DEF-upper_arm.{S}=shoulder, DEF-upper_arm.{S}.001=shoulder~elbow
    DEF-upper_arm.{S}.001 > DEF-forearm.{S}=elbow, DEF-forearm.{S}.001=elbow~wrist, DEF-hand.{S}=wrist"""
VRM = """
    > J_Bip_C_Hips=pelvis, J_Bip_C_Spine=spine1, J_Bip_C_Chest=spine3, J_Bip_C_Neck=neck, J_Bip_C_Head=head
    J_Bip_C_Hips > @UpperLeg=hip, @LowerLeg=knee, @Foot=ankle, @ToeBase=foot
    J_Bip_C_Chest > @Shoulder=collar, @UpperArm=shoulder, @LowerArm=elbow, @Hand=wrist"""
ENDS = """
    > Hips=pelvis, Chest=spine3, Neck=neck, Head=head, Head_End=head
    Hips > Thigh.{S}=hip, Leg.{S}=knee, Foot.{S}=ankle
    Chest > Shoulder.{S}=collar, Shoulder_End.{S}=collar~shoulder, Arm.{S}=shoulder, ForeArm.{S}=elbow
    ForeArm.{S} > Hand.{S}=wrist"""

MIXAMO_FINGER = "mixamorig:{Side}Hand%(word)s%(k)d"
WITH_FINGERS = {
    "mixamo": Style(
        _motionbuilder("mixamorig:") + _fingers("mixamorig:{Side}Hand", MIXAMO_FINGER, tip=MIXAMO_FINGER)
    ),
    "genesis": Style(GENESIS + _fingers("{s}Hand", "{s}%(word)s%(k)d", "{s}Carpal%(n)d"), rest="A"),
    "biped": Style(
        BIPED + _fingers("Bip01 {S} Hand", "Bip01 {S} Finger%(n)d%(k)d"), 0.0254, "z", positions="repeated"
    ),
    "neuron": Style(
        PLAIN.chains + _fingers("{Side}Hand", "{Side}Hand%(word)s%(k)d", "{Side}InHand%(word)s"),
        orders=("YXZ",),
        positions="repeated",
    ),
    "makehuman": Style(
        MAKEHUMAN + _fingers("wrist.{S}", "finger%(m)d-%(k)d.{S}", "metacarpal%(n)d.{S}"), 0.1, "z", "A"
    ),
}
RIGS = WITH_FINGERS | {
    "cmu": Style(CMU, 0.0254 / 0.45, orders=("ZYX",)),
    "poser": Style(POSER, orders=("XZY", "YZX", "ZYX")),
    "xsens": Style(XSENS, rest="down", orders=("YXZ",)),
    "rokoko": Style(ROKOKO, rest="arbitrary", orders=("YXZ",)),
    "optitrack": Style(_motionbuilder("Harmony_"), 1.0),
    "lafan": Style(_motionbuilder(toe="Toe"), rest="arbitrary", orders=("ZYX",)),
    "kinect": Style(KINECT),
    "smpl": Style(SMPL.replace("@", "m_avg_"), 1.0),
    "smplx": Style(SMPL.replace("@{S}", "{side}").replace("@", "").lower(), 1.0),
    "mocopi": Style(MOCOPI, positions="repeated"),
    "unreal": Style(UNREAL, up="z", rest="A"),
    "rigify": Style(RIGIFY, 1.0, "z", "A"),
    "vrm": Style(VRM.replace("@", "J_Bip_{S}_"), 1.0),
    "ends": Style(ENDS),
}
