<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="cave" tilewidth="48" tileheight="48" tilecount="24" columns="8">
 <image source="tiles.png" width="384" height="144"/>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 24,0 22.2,9.2 17,17 9.2,22.2 0,24"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="48,0 48,24 38.8,22.2 31,17 25.8,9.2 24,0"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 48,0 48,24 0,24"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="48,48 24,48 25.8,38.8 31,31 38.8,25.8 48,24"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="5">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 24,0 22.2,9.2 17,17 9.2,22.2 0,24"/>
   </object>
   <object id="2" x="0" y="0">
    <polygon points="48,48 24,48 25.8,38.8 31,31 38.8,25.8 48,24"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="6">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="48,0 48,48 24,48 24,0"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="7">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 48,0 48,48 24,48 22.2,38.8 17,31 9.2,25.8 0,24"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="8">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,48 0,24 9.2,25.8 17,31 22.2,38.8 24,48"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,48 0,0 24,0 24,48"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="10">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="48,0 48,24 38.8,22.2 31,17 25.8,9.2 24,0"/>
   </object>
   <object id="2" x="0" y="0">
    <polygon points="0,48 0,24 9.2,25.8 17,31 22.2,38.8 24,48"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="11">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,48 0,0 48,0 48,24 38.8,25.8 31,31 25.8,38.8 24,48"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="12">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="48,48 0,48 0,24 48,24"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="13">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="48,48 0,48 0,0 24,0 25.8,9.2 31,17 38.8,22.2 48,24"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="14">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="48,0 48,48 0,48 0,24 9.2,22.2 17,17 22.2,9.2 24,0"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="16">
  <animation>
   <frame tileid="16" duration="220"/>
   <frame tileid="17" duration="220"/>
   <frame tileid="18" duration="220"/>
   <frame tileid="19" duration="220"/>
  </animation>
 </tile>
 <wangsets>
  <wangset name="Cave" type="corner" tile="15">
   <wangcolor name="Rock" color="#9b5de5" tile="15" probability="1"/>
   <wangcolor name="Water" color="#4de1ff" tile="0" probability="1"/>
   <wangtile tileid="0" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="1" wangid="0,2,0,2,0,2,0,1"/>
   <wangtile tileid="2" wangid="0,1,0,2,0,2,0,2"/>
   <wangtile tileid="3" wangid="0,1,0,2,0,2,0,1"/>
   <wangtile tileid="4" wangid="0,2,0,1,0,2,0,2"/>
   <wangtile tileid="5" wangid="0,2,0,1,0,2,0,1"/>
   <wangtile tileid="6" wangid="0,1,0,1,0,2,0,2"/>
   <wangtile tileid="7" wangid="0,1,0,1,0,2,0,1"/>
   <wangtile tileid="8" wangid="0,2,0,2,0,1,0,2"/>
   <wangtile tileid="9" wangid="0,2,0,2,0,1,0,1"/>
   <wangtile tileid="10" wangid="0,1,0,2,0,1,0,2"/>
   <wangtile tileid="11" wangid="0,1,0,2,0,1,0,1"/>
   <wangtile tileid="12" wangid="0,2,0,1,0,1,0,2"/>
   <wangtile tileid="13" wangid="0,2,0,1,0,1,0,1"/>
   <wangtile tileid="14" wangid="0,1,0,1,0,1,0,2"/>
   <wangtile tileid="15" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
