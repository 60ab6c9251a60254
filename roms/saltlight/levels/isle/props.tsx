<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="props" tilewidth="64" tileheight="112" tilecount="10" columns="10">
 <image source="props.png" width="640" height="112"/>
</tileset>
