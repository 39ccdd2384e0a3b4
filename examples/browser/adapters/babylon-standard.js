import { drawWith, scene } from "./babylon.js";

const material = new BABYLON.StandardMaterial("standard", scene);
material.disableLighting = true;
material.emissiveColor = BABYLON.Color3.White();

export const describe = () => `Babylon.js ${BABYLON.Engine.Version}, StandardMaterial`;

/** @param {import("./picture.js").Picture} picture */
export const draw = (picture) => drawWith(picture, material, (stored) => stored);
